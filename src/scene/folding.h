// Which of a graph's groups are open.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/groups.h"

namespace netloupe::scene {

enum class Fold : uint8_t {
  kFolded,     // One box.
  kOpen,       // A frame around its members.
  kDissolved,  // Not drawn: its members stand directly in its parent.
};

struct Folding {
  Groups groups;
  std::vector<Fold> folds;  // Per group. Empty if the graph is drawn flat.

  bool is_flat() const { return folds.empty(); }
  void toggle(GroupId group);
  // Opens the group, if it is one, and those around it.
  void open(GroupId group);
};

// Folds everything, except groups so large that they would hide the graph's structure.
Folding fold_all(Groups groups);

}  // namespace netloupe::scene
