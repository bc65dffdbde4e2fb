// The nodes with their columns: filtered, sorted and summed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "overlay/columns.h"
#include "search/index.h"

namespace netloupe {

// A node, or in a file of weights a tensor, which is then `output` and has no `node`.
struct Layer {
  GraphId graph;
  NodeId id;
  const Node* node;
  const Value* output;  // The first; null if there is none.

  // The node's name, or else its output's.
  std::string_view name() const;
  std::string_view type() const;
  std::string_view device() const;
  std::string shape() const;
};

struct LayerTotals {
  std::string name;
  uint64_t nodes = 0;
  std::vector<overlay::Total> totals;  // By column.
};

struct LayerTable {
  bool lists_tensors = false;
  std::vector<overlay::ColumnPtr> columns;
  std::vector<Layer> rows;
  LayerTotals totals;
  // Both with the most multiply-accumulates first, or for tensors the most bytes.
  std::vector<LayerTotals> by_type;
  std::vector<LayerTotals> by_device;
  bool is_per_image = false;
};

struct LayerQuery {
  std::optional<GraphId> graph;
  const std::vector<Match>* matches = nullptr;  // If set, only these nodes.
  std::string_view sort;  // "name", "type", "device", "shape" or the key of a column.
  bool descending = false;
};

// Unknown cells sort last, in either direction.
LayerTable layer_table(const Model& model, overlay::Columns& columns, const LayerQuery& query);

}  // namespace netloupe
