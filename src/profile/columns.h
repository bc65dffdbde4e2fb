#pragma once

#include "overlay/columns.h"
#include "profile/node_names.h"
#include "profile/profile.h"

namespace netloupe::profile {

// Adds time, its share and time per multiply-accumulate, where each node ran, and the profile's
// other metrics, as far as it has them. Returns their keys.
std::vector<std::string> add_columns(const Profile& profile, const Placement& places,
                                     const Model& model, overlay::Columns& columns);

}  // namespace netloupe::profile
