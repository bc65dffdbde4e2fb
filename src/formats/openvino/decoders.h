// The element types that OpenVINO doesn't store as plain little-endian numbers.
#pragma once

#include <string_view>

#include "model/tensor.h"

namespace netloupe::openvino {

// Seals the tensor, with the decoder that the file's name for its type calls for.
TensorPtr decoded(Tensor tensor, std::string_view type);

}  // namespace netloupe::openvino
