#pragma once

#include <memory>

#include "model/tensor.h"

namespace netloupe::lite {

// A count, that many offsets and one more, and then the text; all numbers are int32.
std::shared_ptr<const Decoder> string_decoder(Range bytes);

}  // namespace netloupe::lite
