#pragma once

#include "formats/ggml/blocks.h"
#include "model/model.h"

namespace netloupe::ggml {

// What the tensor's shape takes in this encoding.
uint64_t encoded_size(const BlockType& type, const Ints& dims);

// Gives `data`, whose bytes and shape are set, its element type and decoder, and the value its
// scheme.
void apply_block_type(const BlockType& type, Tensor& data, Value& value, bool big_endian = false);

}  // namespace netloupe::ggml
