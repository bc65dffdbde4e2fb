// The columns of one model: the costs, the element type and the device, and whatever is added.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "analysis/costs.h"
#include "overlay/column.h"

namespace netloupe::api {

struct ColumnInfo {
  std::string_view key, title, brief;
  bool numeric;
  NETLOUPE_RECORD(ColumnInfo, key, title, brief, numeric)
};

}  // namespace netloupe::api

namespace netloupe::overlay {

// The costs are always the first columns. A file of weights has only the first two, and its columns
// have a cell for each tensor, by its ValueId.
enum : size_t { kParametersColumn, kWeightBytesColumn, kMacsColumn, kOutputBytesColumn };

// Shared, so that an export that is under way keeps a column that has been replaced.
using ColumnPtr = std::shared_ptr<const Column>;

api::ColumnInfo describe_column(const Column& column);

class Columns {
 public:
  explicit Columns(const Model& model) : model_(model) {}
  // The built-in columns refer to this.
  Columns(const Columns&) = delete;
  Columns& operator=(const Columns&) = delete;

  // Adds a column, or replaces the one with its key.
  void set(Column column);
  void remove(std::string_view key);
  // Shapes were inferred again.
  void model_changed();

  const std::vector<ColumnPtr>& all();
  std::vector<api::ColumnInfo> describe();
  // Fails if there is none.
  const Column& named(std::string_view key);
  // By graph, then by node. They are counted on first use.
  const std::vector<std::vector<Cost>>& costs();
  // Changes whenever a cell may have.
  uint32_t revision() const { return revision_; }

 private:
  void replace(Column column);
  void set_built_in();

  const Model& model_;
  std::vector<ColumnPtr> columns_;  // Empty until first used.
  std::vector<std::vector<Cost>> costs_;
  uint32_t revision_ = 0;
};

}  // namespace netloupe::overlay
