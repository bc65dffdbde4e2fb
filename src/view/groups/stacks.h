// Sibling groups in a row that repeat one structure.
#pragma once

#include "view/groups/sequence.h"

namespace netloupe::view {

// A group that is yet to be added.
struct Part {
  Run run;
  std::string title;
  std::string contents;
  // Only parts of one family stack: "layers", or "Block" where the model has no name for them.
  std::string family;
  bool differs = false;
};

// Indexes into a list of parts.
struct Stack {
  size_t begin = 0;
  size_t end = 0;
  bool sizes_vary = false;
  size_t typical = 0;  // A member that doesn't differ.
};

// Also marks the members that differ from most: in their operators or, unless those vary
// throughout, in their weights' shapes.
std::vector<Stack> find_stacks(const Graph& graph, const Sequence& sequence,
                               std::vector<Part>& parts);

}  // namespace netloupe::view
