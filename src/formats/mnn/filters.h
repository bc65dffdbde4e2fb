// The weights and biases of convolutions and fully connected layers.
#pragma once

#include <vector>

#include "formats/mnn/weights.h"

namespace netloupe::mnn {

// For an op whose table is Convolution2D, Convolution3D, InnerProduct or TfQuantizedConv2D.
std::vector<Value> filter_weights(const Context& context, const schema::Op& op);

std::vector<Value> convolution_weights(const Context& context, const schema::Op& op,
                                       const schema::Convolution2D& convolution);

// A weight file has no header, but the first quantised stream in it has one. If that doesn't fit
// its convolution, the file is rejected. Call this before reading any weights.
void check_weight_file(const Context& context, const schema::Net& net);

}  // namespace netloupe::mnn
