// Runs whose nodes share a name scope, such as "/model/layers.3/".
#pragma once

#include <string_view>

#include "view/groups/sequence.h"

namespace netloupe::view {

class Scopes {
 public:
  Scopes(const Graph& graph, const Sequence& sequence);

  // The scopes directly below the prefix, in order, each with its whole prefix. Each takes the
  // run where its nodes are densest, along with the strangers among them.
  std::vector<Run> below(std::string_view prefix, const Run& within) const;

 private:
  std::vector<std::string_view> names_;  // By position.
};

}  // namespace netloupe::view
