#pragma once

#include "model/model.h"

namespace netloupe::rknn {

// Completes the operations that metadata/rknn.json gives.
void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::rknn
