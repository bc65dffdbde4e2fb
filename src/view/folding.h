// How a graph is folded: whether it is simplified, which groups it has, and which of them are open.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "seam/record.h"
#include "view/groups.h"

namespace netloupe::view {

enum class GroupsMode : uint8_t { kAuto, kNone, kAll };
NETLOUPE_ENUM(GroupsMode, "auto", "none", "all")

enum class SimplifyMode : uint8_t { kAuto, kOn, kOff };
NETLOUPE_ENUM(SimplifyMode, "auto", "on", "off")

struct FoldOptions {
  GroupsMode groups = GroupsMode::kAuto;
  SimplifyMode simplify = SimplifyMode::kOff;
  bool operator==(const FoldOptions&) const = default;
};

// All that can be folded in a graph.
struct Hierarchy {
  Groups groups;  // The layers come last. Empty if the graph is drawn flat.
  std::optional<simplify::SimplifiedGraph> simplified;
  bool has_blocks = false;

  // Null unless the graph is simplified.
  const simplify::Box* layer_of(NodeId node) const {
    return simplified ? &simplified->boxes[simplified->box_of_node[node]] : nullptr;
  }
};

enum class Fold : uint8_t {
  kFolded,     // One box.
  kOpen,       // A frame around its members.
  kDissolved,  // Not drawn: its members stand directly in its parent.
};

struct Folding {
  std::shared_ptr<const Hierarchy> hierarchy;
  std::vector<Fold> folds;  // Per group.

  bool operator==(const Folding&) const = default;
  void toggle(GroupId group);
  // Opens the group and those around it.
  void open(GroupId group);
};

// Folds everything, except groups so large that they would hide the graph's structure.
Folding fold_all(const Graph& graph, Groups blocks,
                 std::optional<simplify::SimplifiedGraph> simplified);

// The folding that a graph opens with. This is where "auto" is decided.
Folding initial_folding(const Model& model, GraphId graph, FoldOptions options);

}  // namespace netloupe::view
