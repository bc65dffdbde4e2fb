// ONNX gives scales to the operator, as the operands "x_scale" and "x_zero_point" beside "x".
#pragma once

#include "model/builder.h"

namespace netloupe::onnx {

// Gives values the constant scales that their nodes read or write them with. Scales outside `file`
// are left alone, since each might cost a request before anything is drawn.
void attach_quantization(ModelBuilder& model, const Range& file);

}  // namespace netloupe::onnx
