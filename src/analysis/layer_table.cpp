#include "analysis/layer_table.h"

#include <algorithm>

#include "model/builder.h"

namespace netloupe {
namespace {

constexpr size_t kMacs = 2;
constexpr uint64_t kLargestSum = INT64_MAX;

struct SortKey {
  std::optional<uint64_t> number;
  std::string_view text;
  uint32_t index = 0;
};

void sort_keys(std::vector<SortKey>& keys, bool descending) {
  for (uint32_t index = 0; index < keys.size(); ++index) keys[index].index = index;
  std::sort(keys.begin(), keys.end(), [descending](const SortKey& left, const SortKey& right) {
    if (left.number.has_value() != right.number.has_value()) return left.number.has_value();
    if (left.number != right.number) return (left.number < right.number) != descending;
    if (left.text != right.text) return (left.text < right.text) != descending;
    return left.index < right.index;
  });
}

template <class Item>
void sort_by_keys(std::vector<Item>& items, std::vector<SortKey> keys, bool descending) {
  sort_keys(keys, descending);
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const SortKey& key : keys) sorted.push_back(std::move(items[key.index]));
  items = std::move(sorted);
}

SortKey sort_key(const Layer& layer, std::string_view column, uint64_t position) {
  if (column == "name") return {0, layer.name()};
  if (column == "type") return {0, layer.node->title()};
  if (column == "device") return {0, layer.node->device};
  if (column == "shape") {
    return {layer.output && layer.output->shape ? element_count(*layer.output->shape)
                                                : std::nullopt};
  }
  for (size_t index = 0; index < kCostNames.size(); ++index) {
    if (column == kCostNames[index]) return {layer.cost.*kCostColumns[index]};
  }
  return {position};
}

void add_cost(CostTotals& totals, const Cost& cost) {
  ++totals.nodes;
  for (size_t column = 0; column < kCostColumns.size(); ++column) {
    if (const std::optional<uint64_t>& amount = cost.*kCostColumns[column]) {
      totals.sums[column] += std::min(*amount, kLargestSum - totals.sums[column]);
    } else {
      ++totals.unknown[column];
    }
  }
}

std::vector<CostTotals> totals_by(const std::vector<Layer>& rows, std::string_view column) {
  NameIndex index;
  std::vector<CostTotals> totals;
  for (const Layer& row : rows) {
    const std::string_view name = sort_key(row, column, 0).text;
    const uint32_t place = index.insert(name, static_cast<uint32_t>(totals.size()));
    if (place == totals.size()) totals.push_back({std::string(name)});
    add_cost(totals[place], row.cost);
  }
  std::vector<SortKey> keys;
  keys.reserve(totals.size());
  for (const CostTotals& each : totals) keys.push_back({each.sums[kMacs]});
  sort_by_keys(totals, std::move(keys), true);
  return totals;
}

std::vector<Layer> select_rows(const Model& model, const std::vector<std::vector<Cost>>& costs,
                               const LayerQuery& query) {
  std::vector<Bytes> wanted;
  wanted.reserve(model.graphs.size());
  for (const Graph& graph : model.graphs) wanted.emplace_back(graph.nodes.size(), !query.matches);
  if (query.matches) {
    for (const Match& match : *query.matches) {
      if (match.is_node) wanted[match.graph][match.id] = 1;
    }
  }

  std::vector<Layer> rows;
  for (GraphId graph_id = 0; graph_id < model.graphs.size(); ++graph_id) {
    if (query.graph && graph_id != *query.graph) continue;
    const Graph& graph = model.graphs[graph_id];
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      if (wanted[graph_id][id] == 0) continue;
      const Node& node = graph.nodes[id];
      const bool has_output = !node.outputs.empty() && !node.outputs[0].values.empty();
      const Value* output = has_output ? &graph.values[node.outputs[0].values[0]] : nullptr;
      rows.push_back({graph_id, id, &node, output, costs[graph_id][id]});
    }
  }
  return rows;
}

}  // namespace

std::string_view Layer::name() const {
  return node->name.empty() && output ? output->name : node->name;
}

std::string Layer::shape() const {
  return output && output->shape ? shape_text(*output->shape) : "";
}

LayerTable layer_table(const Model& model, const std::vector<std::vector<Cost>>& costs,
                       const LayerQuery& query) {
  LayerTable table{select_rows(model, costs, query)};
  for (const Layer& row : table.rows) add_cost(table.totals, row.cost);
  table.by_type = totals_by(table.rows, "type");
  table.by_device = totals_by(table.rows, "device");
  if (table.by_device.size() == 1 && table.by_device[0].name.empty()) table.by_device.clear();

  std::vector<SortKey> keys;
  keys.reserve(table.rows.size());
  for (const Layer& row : table.rows) keys.push_back(sort_key(row, query.sort, keys.size()));
  sort_by_keys(table.rows, std::move(keys), query.descending);
  return table;
}

}  // namespace netloupe
