// Finds the node of each entry of a profile. Where that is in doubt, it finds none.
#pragma once

#include "profile/node_names.h"
#include "profile/profile.h"

namespace netloupe::profile {

struct Matching {
  Placement places;
  // How many entries should have been found by their names, and how many were. Far fewer mean that
  // the profile is another model's.
  size_t expected = 0;
  size_t recognized = 0;
};

Matching match(const Profile& profile, const NodeNames& names);

}  // namespace netloupe::profile
