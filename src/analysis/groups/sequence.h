// The nodes in one topological order. Every group is a stretch of it, which is why folding can't
// make a cycle: all edges run forwards.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.h"

namespace netloupe::groups {

struct Stretch {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::string title;

  uint32_t size() const { return end - begin; }
};

struct Sequence {
  std::vector<NodeId> nodes;
  // Per position, and one more: how many nodes before it are used at or after it.
  std::vector<uint32_t> cut;
};

// Keeps what belongs together close: a side computation comes just before its first use, and a side
// output just after its source. What many nodes share, such as a mask, comes first.
Sequence sequence_of(const Graph& graph);

}  // namespace netloupe::groups
