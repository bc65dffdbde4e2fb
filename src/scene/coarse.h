// The scene from afar: plain blocks and straight strokes, snapped to a grid. Whatever falls on the
// same cells is drawn once, so their number depends on the view, not on the graph.
#pragma once

#include "scene/items.h"

namespace netloupe::scene {

// Sets the strokes and the blocks. `pixel` is the part of the scene that one pixel covers.
void add_coarse_shapes(api::SceneItems& items, const StyledScene& styled, const ItemIds& ids,
                       const Rect& area, Size pixel, Point origin);

}  // namespace netloupe::scene
