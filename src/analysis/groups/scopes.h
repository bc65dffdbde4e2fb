// Stretches whose nodes share a name scope, such as "/model/layers.3/".
#pragma once

#include <string_view>

#include "analysis/groups/sequence.h"

namespace netloupe::groups {

class Scopes {
 public:
  Scopes(const Graph& graph, const Sequence& sequence);

  // The scopes directly below the prefix, in order, titled with their whole prefix. Each takes the
  // stretch where its nodes are densest, along with the strangers among them.
  std::vector<Stretch> below(std::string_view prefix, const Stretch& within) const;

 private:
  std::vector<std::string_view> names_;  // By position.
};

}  // namespace netloupe::groups
