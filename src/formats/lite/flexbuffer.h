// The schemaless form of custom options: https://flatbuffers.dev/flexbuffers/
// The library's reader needs all of a buffer in memory, and an NPU's whole program can be in one.
#pragma once

#include "io/limits.h"
#include "model/datum.h"

namespace netloupe::lite {

// Null unless the bytes are a well-formed map or vector. Blobs stay in the file.
Datum decode_flexbuffer(const Range& bytes, Budget& budget);

// The bytes as text if that is what they are, NULs at the end aside, and else as they are.
Datum text_or_bytes(const Range& bytes, Budget& budget);

}  // namespace netloupe::lite
