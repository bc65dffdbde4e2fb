// PyTorch's graphs give scales to the operator, as arguments beside the quantised tensor.
#pragma once

#include <memory>

#include "model/builder.h"

namespace netloupe::aten {

// If the node's entry has the key "quantized", gives that operand or result the node's scales.
void attach_quantization(GraphBuilder& graph, const Node& node);

// One scale, and perhaps a zero point, for each slice along `axis`. Null if there is no such axis.
std::shared_ptr<const Quantization> per_channel(const Ints& dims, int64_t axis, TensorPtr scale,
                                                TensorPtr zero_point);

}  // namespace netloupe::aten
