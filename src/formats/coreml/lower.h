// What metadata/coreml.json can't say about layers and operations.
#pragma once

#include "model/model.h"

namespace netloupe::coreml {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::coreml
