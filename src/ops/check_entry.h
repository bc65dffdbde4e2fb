// Finds the slips in an entry of an operator table that would otherwise pass in silence.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/datum.h"

namespace netloupe::ops {

// One sentence for each unknown kind, unknown parameter and source that can't be parsed.
std::vector<std::string> entry_problems(std::string_view kind, const Datum& parameters);

}  // namespace netloupe::ops
