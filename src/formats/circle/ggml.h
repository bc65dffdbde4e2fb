// The block encodings that Circle takes from GGML. Each block holds 32 elements and their scale.
#pragma once

#include <cstdint>

#include "model/model.h"

namespace netloupe::circle {

// Gives `data` its element type and decoder, and the value its scheme, if `type` is Circle's number
// for one of these encodings.
void apply_ggml_type(int8_t type, Tensor& data, Value& value);

}  // namespace netloupe::circle
