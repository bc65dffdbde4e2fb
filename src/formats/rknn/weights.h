// The constants of toolkit 2, which its compiler has arranged for the NPU.
#pragma once

#include "formats/rknn/blocked.h"
#include "formats/rknn/stored_tensor.h"

namespace netloupe::rknn {

// How a chip wants the constants of an int8 convolution.
struct Packing {
  uint32_t channels_per_bias_record = 0;  // 0 if that isn't known.
  ZeroPoints depthwise_zero_points = ZeroPoints::kApart;
};

Packing packing_for(std::string_view chip, std::string_view toolkit);

// What a constant's arrangement depends on, apart from the constant itself.
struct Use {
  // The filter of the convolution that reads the constant, which may be the constant itself.
  const StoredTensor* filter = nullptr;
  const StoredTensor* output = nullptr;
  Packing packing;
};

// The scales and zero points of `use.filter`, which lie in the records of its bias. Null unless
// those have both, which a depthwise filter's don't.
std::shared_ptr<const Quantization> filter_quantization(const Tensor& bias, const Use& use,
                                                        double largest_scale);

// Has a decoder where the arrangement is known, and says why it has no values where it isn't.
TensorPtr constant_data(const StoredTensor& stored, const Use& use);

}  // namespace netloupe::rknn
