// What metadata/aten.json can't say about PyTorch's operators.
#pragma once

#include "model/model.h"

namespace netloupe::aten {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::aten
