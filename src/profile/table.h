// Any table with a column of names and columns of numbers.
#pragma once

#include "profile/node_names.h"
#include "profile/profile.h"

namespace netloupe::profile {

// The column of names is the one in which most are the model's. The first column whose head or
// cells have a unit of time is the time.
Profile read_table(std::string_view text, const NodeNames& names);

}  // namespace netloupe::profile
