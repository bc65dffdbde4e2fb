// The nodes with their costs: filtered, sorted and summed.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/costs.h"
#include "analysis/search.h"

namespace netloupe {

inline constexpr std::array kCostColumns{&Cost::parameters, &Cost::weight_bytes, &Cost::macs,
                                         &Cost::output_bytes};
inline constexpr std::array<std::string_view, 4> kCostNames{"parameters", "weightBytes", "macs",
                                                            "outputBytes"};

struct Layer {
  GraphId graph;
  NodeId id;
  const Node* node;
  const Value* output;  // The first; null if there is none.
  Cost cost;

  // The node's name, or else its output's.
  std::string_view name() const;
  std::string shape() const;
};

struct CostTotals {
  std::string name;
  uint64_t nodes = 0;
  std::array<uint64_t, 4> sums{};     // By kCostColumns.
  std::array<uint64_t, 4> unknown{};  // How many nodes each sum lacks.
};

struct LayerTable {
  std::vector<Layer> rows;
  CostTotals totals;
  // Both with the most multiply-accumulates first.
  std::vector<CostTotals> by_type;
  std::vector<CostTotals> by_device;
};

struct LayerQuery {
  std::optional<GraphId> graph;
  const std::vector<Match>* matches = nullptr;  // If set, only these nodes.
  std::string_view sort;  // "name", "type", "device", "shape" or one of kCostNames.
  bool descending = false;
};

// Unknown costs sort last, in either direction.
LayerTable layer_table(const Model& model, const std::vector<std::vector<Cost>>& costs,
                       const LayerQuery& query);

}  // namespace netloupe
