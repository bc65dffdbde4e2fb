// Positions on a line, joined by springs. Both the layers and the x coordinates are this problem.
#pragma once

#include "layout/indexes.h"

namespace netloupe::layout {

using Positions = std::vector<int64_t>;

// Costs `weight` for each unit by which position[to] - position[from] differs from `length`.
struct Spring {
  uint32_t from;
  uint32_t to;
  int64_t length;
  int32_t weight;
  bool rigid;  // It can be stretched, but never compressed.
};

// A spanning forest of springs that are exactly at their length.
struct TightForest {
  Groups ends;  // By node: 2 * spring for the springs that leave it, 2 * spring + 1 for the rest.
  Indexes parent_spring;  // kNone at a root.
  Indexes root;
  Indexes top_down;  // Parents come before their children.
};

// Shifts groups of nodes until the forest exists, compressing no rigid spring.
TightForest grow_tight_forest(const std::vector<Spring>& springs, Positions& positions);

// Lowers the total cost, from positions that compress no rigid spring. It reaches the minimum
// unless that takes more than a fixed amount of work per spring.
void relax(const std::vector<Spring>& springs, Positions& positions);

}  // namespace netloupe::layout
