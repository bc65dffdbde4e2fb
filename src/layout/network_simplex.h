// Positions on a line, with wanted distances between pairs of them. Both the layers and the x
// coordinates are this problem.
#pragma once

#include "layout/indexes.h"

namespace netloupe::layout {

using Positions = std::vector<int64_t>;

// Costs `weight` for each unit by which position[to] - position[from] differs from `length`.
struct Constraint {
  uint32_t from;
  uint32_t to;
  int64_t length;
  int32_t weight;
  bool is_minimum;  // The difference may exceed `length`, but never fall short of it.
};

// A spanning forest of constraints that are exactly at their length.
struct TightForest {
  Groups ends;  // By node: 2 * constraint for the constraints that leave it, 2 * constraint + 1 for
                // the rest.
  Indexes parent_constraint;  // kNone at a root.
  Indexes root;
  Indexes top_down;  // Parents come before their children.
};

// Shifts groups of nodes until the forest exists, breaking no minimum.
TightForest grow_tight_forest(const std::vector<Constraint>& constraints, Positions& positions);

// Lowers the total cost, from positions that break no minimum. It reaches the minimum
// unless that takes more than a fixed amount of work per constraint.
void network_simplex(const std::vector<Constraint>& constraints, Positions& positions);

}  // namespace netloupe::layout
