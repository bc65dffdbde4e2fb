// The groups that a graph's nodes can be folded into: by name scope, by repeated structure, and by
// the layers of the simplified graph.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.h"
#include "simplify/simplify.h"

namespace netloupe::view {

using GroupId = uint32_t;

enum class GroupKind : uint8_t {
  kBlock,
  kStack,  // Blocks in a row that repeat one structure.
  kLayer,  // A box of the simplified graph that holds several nodes.
};

struct Group {
  GroupKind kind = GroupKind::kBlock;
  bool differs = false;     // From most members of its stack.
  bool sizes_vary = false;  // Of a stack whose members are alike only in their operators.
  GroupId parent = kNone;
  uint32_t node_count = 0;  // At any depth.
  NodeId first_node = kNone;
  NodeId last_node = kNone;      // Whose output is the group's. Of a layer, both are its main node.
  std::string title;             // "layers.3", "layers ×24"; empty for a layer.
  std::string contents;          // "Attention + MLP"; empty where the title says it.
  std::vector<GroupId> members;  // Of a stack.
};

// A forest, parents before their children. Whichever groups are folded, no cycle arises that the
// graph didn't have.
struct Groups {
  std::vector<Group> groups;
  std::vector<GroupId> group_of;  // Per node: its innermost group, or kNone.
};

// Blocks and stacks. With a simplified graph, none of them cuts through one of its boxes.
Groups find_groups(const Model& model, GraphId graph, const simplify::SimplifiedGraph* simplified);

// "model/layers.3/mlp", for a tooltip.
std::string path_of(const Groups& groups, GroupId group);

}  // namespace netloupe::view
