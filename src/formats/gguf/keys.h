// The settings in a GGUF header.
#pragma once

#include "formats/gguf/stream.h"
#include "model/datum.h"

namespace netloupe::gguf {

// A long array, such as a vocabulary, becomes a tensor, and is read only when it is looked at.
Attributes read_keys(Stream& stream, uint64_t count);

}  // namespace netloupe::gguf
