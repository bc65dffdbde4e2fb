// What is on screen for a file of weights: the rows of the open modules, and the treemap.
#pragma once

#include <optional>

#include "overlay/columns.h"
#include "weights/module_tree.h"

namespace netloupe::api {

struct ModuleRow {
  weights::ModuleId id;
  uint32_t depth;
  std::string_view label, path;
  uint32_t repeats;
  std::optional<ValueId> value;  // For a tensor.
  std::optional<bool> open;      // For anything else.
  bool matched;
  // As text. For a module, `shape` is its number of tensors.
  std::string shape, type, parameters, bytes, bits_per_weight;
  std::string_view paint;
  NETLOUPE_RECORD(ModuleRow, id, depth, label, path, repeats, value, open, matched, shape, type,
                  parameters, bytes, bits_per_weight, paint)
};

struct TreemapCell {
  weights::ModuleId id;
  std::optional<ValueId> value;
  double x, y, width, height;
  std::string_view label;  // Empty for a frame that has no room for it.
  std::string tip;
  std::string_view paint;  // Empty for a frame, around the cells that follow it.
  bool matched;
  NETLOUPE_RECORD(TreemapCell, id, value, x, y, width, height, label, tip, paint, matched)
};

struct TreemapColor {
  std::string_view paint;
  std::string label;
  NETLOUPE_RECORD(TreemapColor, paint, label)
};

struct Treemap {
  std::vector<TreemapCell> cells;
  std::vector<TreemapColor> colors;
  NETLOUPE_RECORD(Treemap, cells, colors)
};

}  // namespace netloupe::api

namespace netloupe::weights {

class WeightsView {
 public:
  WeightsView(const Model& model, overlay::Columns& columns);

  // The first row is the whole model.
  std::vector<api::ModuleRow> rows() const;
  // Coloured by element type, or by the column with that key.
  api::Treemap treemap(double width, double height, const std::optional<std::string>& column) const;

  void set_open(ModuleId module, bool open);
  // Both open the modules around it.
  void reveal(ModuleId module);
  ModuleId reveal_tensor(ValueId value);
  // Marks these tensors, and the modules that hold them.
  void match(const std::vector<ValueId>& values);

 private:
  ModuleId checked(ModuleId module) const;
  void open_first_screen();
  api::ModuleRow row_of(ModuleId id, uint32_t depth) const;
  void append_rows(ModuleId id, uint32_t depth, std::vector<api::ModuleRow>& rows) const;

  const Graph& graph_;
  overlay::Columns& columns_;
  ModuleTree tree_;
  std::vector<bool> is_open_;
  std::vector<bool> is_matched_;
};

}  // namespace netloupe::weights
