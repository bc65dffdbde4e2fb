// Folding a graph's nodes into groups, by name scope or by repeated structure.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.h"

namespace netloupe {

using GroupId = uint32_t;

struct Group {
  std::string title;  // "layers.3", "Block 7"
  std::string path;   // Unique in the graph, and stable: "model/layers.3"
  GroupId parent = kNone;
  uint32_t node_count = 0;  // At any depth.
};

// A forest, parents before their children. Whichever groups are folded, no cycle arises that the
// graph didn't have.
struct Groups {
  std::vector<Group> groups;
  std::vector<GroupId> group_of;  // Per node: its innermost group, or kNone.
};

Groups find_groups(const Graph& graph);

}  // namespace netloupe
