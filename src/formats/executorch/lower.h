// What metadata/executorch.json can't say about the operators of a program.
#pragma once

#include "model/model.h"

namespace netloupe::executorch {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::executorch
