// Divides a rectangle among the modules, in proportion to their bytes.
#pragma once

#include "weights/module_tree.h"

namespace netloupe::weights {

struct Area {
  double x = 0, y = 0, width = 0, height = 0;
};

struct TreemapCell {
  ModuleId module = kNone;
  Area area;
  bool is_frame = false;   // Its children's cells lie inside it, and follow it in the list.
  bool has_title = false;  // It leaves room for its name above them.
};

// A module that is too small to divide is one cell, so the number of cells follows the area.
std::vector<TreemapCell> treemap(const ModuleTree& tree, double width, double height);

}  // namespace netloupe::weights
