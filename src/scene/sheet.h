// What to draw for a view, or for a piece of an export.
#pragma once

#include <cstdint>
#include <string>

#include "scene/emphasis.h"
#include "scene/scene.h"

namespace netloupe::scene {

// All that touches the area: in detail where that is legible and not too much, else as a sketch.
// `pixel` is the part of the scene that one pixel covers.
std::string sheet_json(const Scene& scene, const Emphases& emphases, const Rect& area, Size pixel,
                       Point origin);

// The whole scene in detail, from back to front, in pieces of bounded size.
uint32_t piece_count(const Scene& scene);
std::string piece_json(const Scene& scene, const Emphases& emphases, uint32_t piece);

}  // namespace netloupe::scene
