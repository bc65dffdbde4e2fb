// The scales of a layer that runs in int8.
#pragma once

#include "model/model.h"

namespace netloupe::tnn {

// TNN's quantiser stores each weight's scale times that of the input channel that the weight
// multiplies. This takes the input's out again. `input` is null if the file has no scale for it.
Quantization weight_quantization(const Node& node, const Ints& dims, const Quantization& stored,
                                 const Quantization* input);

}  // namespace netloupe::tnn
