// The three encodings of a graph compiled by toolkit 2.
#pragma once

#include "formats/reader/format.h"
#include "formats/rknn/commands.h"

namespace netloupe::rknn {

inline bool is_flatbuffer(const Range& bytes) { return bytes.has_bytes_at(4, "RKNN"); }

// The full flatbuffer, which holds its weights.
void read_flatbuffer(const Range& bytes, const OperatorTable& operators, ModelBuilder& model);

// For the RV1103 and RV1106: a smaller flatbuffer, or before toolkit 1.6, JSON in base64.
void read_compact_flatbuffer(const Range& bytes, const Range& weights, RegisterCommands commands,
                             const OperatorTable& operators, ModelBuilder& model);
void read_compact_json(const Range& base64, const OperatorTable& operators, ModelBuilder& model);

}  // namespace netloupe::rknn
