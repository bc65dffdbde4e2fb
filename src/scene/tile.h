// What to draw for a view, or for a piece of an export.
#pragma once

#include <cstdint>

#include "scene/items.h"

namespace netloupe::scene {

// All that touches the area: in detail where that is legible and not too much, else coarsely.
// `pixel` is the part of the scene that one pixel covers.
api::SceneItems tile_items(const StyledScene& styled, const Rect& area, Size pixel, Point origin);

// The whole scene in detail, from back to front, in pieces of bounded size.
uint32_t piece_count(const Scene& scene);
api::SceneItems piece_items(const StyledScene& styled, uint32_t piece);

}  // namespace netloupe::scene
