// ONNX Runtime's operators that pack several quantised numbers into each byte.
// https://github.com/microsoft/onnxruntime/blob/main/docs/ContribOperators.md
#pragma once

#include "model/model.h"

namespace netloupe::onnx {

// The operands of such a node. `zero_points` may be null.
struct PackedOperands {
  TensorPtr data;
  TensorPtr scales;
  TensorPtr zero_points;
};

// Each gives only a reason, as the scheme, if the numbers can't be unpacked.
Quantization matmul_n_bits(const Node& node, const PackedOperands& operands);
Quantization matmul_bnb4(const Node& node, const PackedOperands& operands);
Quantization gather_block_quantized(const Node& node, const PackedOperands& operands);

}  // namespace netloupe::onnx
