// The colours of modules: by element type, or by a column.
#pragma once

#include "weights/weights_view.h"

namespace netloupe::weights {

// That of the type which holds most of its bytes.
std::string_view type_paint(const ModuleTree& tree, ModuleId module);

struct Coloring {
  std::vector<std::string_view> paints;  // For each module that was asked for.
  std::vector<api::TreemapColor> key;
};

Coloring color_by_type(const ModuleTree& tree, const std::vector<ModuleId>& modules);
Coloring color_by_column(const ModuleTree& tree, const std::vector<ModuleId>& modules,
                         const overlay::Column& column);

}  // namespace netloupe::weights
