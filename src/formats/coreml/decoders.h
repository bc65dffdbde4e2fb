// Core ML's encodings other than plain elements.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace netloupe::coreml {

// Unsigned numbers of 1 to 8 bits, packed from the highest bit down.
TensorPtr high_bits_first(Range bytes, uint32_t bits, Ints dims);

// A list of bytes as the narrow numbers that are packed in it, from the lowest bit up. Null if
// their count does not fit.
TensorPtr reinterpreted(const Tensor& bytes, ElementType type, Ints dims);

// The tensor that has `nonzeros` in order where `mask` has a 1, and zeros elsewhere. Null if
// their types are not for that.
TensorPtr densified(TensorPtr nonzeros, TensorPtr mask);

// Leaves the value as it is stored, and has it dequantise to the elements of `expanded`.
void expand_to(Value& value, std::string scheme, const TensorPtr& expanded);

// The data of the record that starts at `offset` in a file of weights.
TensorPtr blob_tensor(Tensor described, const Range& file, uint64_t offset);

TensorPtr string_tensor(std::vector<std::string> strings, Ints dims);

}  // namespace netloupe::coreml
