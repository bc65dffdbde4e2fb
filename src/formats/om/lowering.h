#pragma once

#include "model/model.h"

namespace netloupe::om {

// Weights have no one layout in this format, so their meaning depends on the node.
void lower(const Graph& graph, const Node& node, Meaning& meaning);

}  // namespace netloupe::om
