// ncnn's encodings of quantised weights.
#pragma once

#include <memory>

#include "formats/ncnn/weight_file.h"

namespace netloupe::ncnn {

// A matrix of signed integers of 4, 6 or 8 bits, each row of which starts on a byte.
TensorPtr packed_rows(Range bytes, const Ints& dims, uint32_t bits);

// ncnn divides a stored integer by its scale, so these scales are the reciprocals of the file's.
std::shared_ptr<const Quantization> quantization_from(const Weight& scales, const Ints& dims);
double reciprocal(double scale);

}  // namespace netloupe::ncnn
