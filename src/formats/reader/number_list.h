// Lists of numbers in the formats that are text.
#pragma once

#include <span>
#include <string_view>

#include "model/datum.h"

namespace netloupe {

// Integers if all are written so, else floats. Null if one of them is not a number.
Datum parse_number_list(std::span<const std::string_view> items);

}  // namespace netloupe
