#pragma once

#include <string_view>

#include "model/datum.h"

namespace netloupe {

// Objects become records and arrays Lists, but a non-empty array of numbers becomes Ints or
// Floats. Accepts a byte-order mark, NaN and Infinity. An error gives the line and column.
Datum parse_json(std::string_view text);

}  // namespace netloupe
