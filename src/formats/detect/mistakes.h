// What a file is, when it is not a model that we read.
#pragma once

#include <string>
#include <string_view>

#include "io/range.h"

namespace netloupe {

// Names the cause, and what to do about it.
std::string why_not_a_model(std::string_view name, const Range& file);

}  // namespace netloupe
