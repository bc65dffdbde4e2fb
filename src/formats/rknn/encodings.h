// The small encodings that toolkit 2 nests inside its graph.
#pragma once

#include <string>
#include <string_view>

#include "model/datum.h"

namespace netloupe::rknn {

// Other bytes are kept in the same field, but only a document starts with its own length.
bool is_bson(std::string_view bytes);
// In the form that parse_json() gives.
Datum parse_bson(std::string_view bytes);

// What Python's repr() writes for dictionaries, lists, tuples, text and numbers.
Datum parse_python_literal(std::string_view text);

// Stops at the first character that is not base64.
std::string decode_base64(std::string_view text);

}  // namespace netloupe::rknn
