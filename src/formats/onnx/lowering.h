// What metadata/onnx.json can't say about the spec of ONNX's operators.
#pragma once

#include "model/model.h"

namespace netloupe::onnx {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::onnx
