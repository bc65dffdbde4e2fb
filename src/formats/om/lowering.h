#pragma once

#include "model/model.h"

namespace netloupe::om {

// Weights have no one layout in this format, so their spec depends on the node.
void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::om
