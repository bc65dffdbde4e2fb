// The list of tensors that ends a GGUF header.
#pragma once

#include "formats/gguf/stream.h"
#include "model/builder.h"

namespace netloupe::gguf {

// Adds a constant for each. Their data follows the list, from the next multiple of `alignment`.
// Returns how many of them reach past the end of the file.
uint64_t read_tensors(Stream& stream, uint64_t count, uint64_t alignment, GraphBuilder& graph);

}  // namespace netloupe::gguf
