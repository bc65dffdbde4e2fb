// Arrays that stay in the file, as tensors.
#pragma once

#include "formats/gguf/stream.h"
#include "model/tensor.h"

namespace netloupe::gguf {

// Null for a little-endian file, whose numbers need no decoder.
std::shared_ptr<const Decoder> number_decoder(const Range& bytes, ElementType type,
                                              Dialect dialect);
std::shared_ptr<const Decoder> string_decoder(const Range& bytes, Dialect dialect);

}  // namespace netloupe::gguf
