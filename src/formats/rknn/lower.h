#pragma once

#include "model/model.h"

namespace netloupe::rknn {

// Completes the meanings that metadata/rknn.json gives.
void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::rknn
