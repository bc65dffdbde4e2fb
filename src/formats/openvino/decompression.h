// Compressed weights reach their layer through a chain: Const, Convert, perhaps Subtract with a
// zero point, and Multiply with a scale.
#pragma once

#include "model/model.h"

namespace netloupe::openvino {

// Gives each such Const the scale and the zero point of its chain, and marks the nodes that apply
// them.
void attach_scales(Graph& graph);

// Whether the node is the Subtract or the Multiply of such a chain.
bool applies_scales(const Node& node);

}  // namespace netloupe::openvino
