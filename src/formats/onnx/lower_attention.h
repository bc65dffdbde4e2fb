// The shapes and costs of ONNX's attention operators, which depend on the ranks of their inputs.
#pragma once

#include "model/model.h"

namespace netloupe::onnx {

void lower_attention(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::onnx
