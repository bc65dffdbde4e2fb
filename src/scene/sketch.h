// The scene from afar: plain blocks and straight strokes, snapped to a grid. Whatever falls on the
// same cells is drawn once, so a sketch's size depends on the view, not on the graph.
#pragma once

#include <cstdint>
#include <vector>

#include "json/writer.h"
#include "scene/emphasis.h"
#include "scene/scene.h"

namespace netloupe::scene {

// Writes the fields "strokes" and "blocks". `pixel` is the part of the scene that one pixel covers.
void write_sketch(JsonWriter& json, const Scene& scene, const Emphases& emphases,
                  const std::vector<BoxId>& boxes, const std::vector<uint32_t>& lines,
                  const Rect& area, Size pixel, Point origin);

}  // namespace netloupe::scene
