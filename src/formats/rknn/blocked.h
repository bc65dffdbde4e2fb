// Convolution filters, which the NPU wants in tiles of output and input channels.
//
// The stored shape is one, two or four blocks of six sizes, (O1, I1, H, W, O2, I2). Blocks that
// share O1 and O2 form a band: the second holds the input channels that the first leaves over. A
// second band holds the output channels left over. From the outside in, the bytes run through
// band, o1, block, i1, h, w, o2, i2.
#pragma once

#include "model/tensor.h"

namespace netloupe::rknn {

// Some chips put its channel's zero point (z) beside each weight (w) of an int8 depthwise filter.
enum class ZeroPoints : uint8_t {
  kApart,
  kAfterEach,  // w z w z
  kAfterTwo,   // w w z z
};

// Gives an OIHW tensor its decoder, or the reason why it can't have one.
void unpack_filter(const Ints& stored_shape, ZeroPoints zero_points, Tensor& tensor);

}  // namespace netloupe::rknn
