// Which edges of a graph are drawn between the boxes of a view.
#pragma once

#include "view/graph_view.h"

namespace netloupe::view {

// `outputs` has each value's output box, or kNone.
void link_values(GraphView& view, const std::vector<BoxId>& outputs);
void link_controls(GraphView& view);
// For a graph without edges, whose boxes are the inputs, the notice, the nodes and the outputs.
void link_in_order(GraphView& view, BoxId notice);

}  // namespace netloupe::view
