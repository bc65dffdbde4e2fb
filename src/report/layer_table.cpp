#include "report/layer_table.h"

#include <algorithm>
#include <cmath>

#include "analysis/weight_file.h"
#include "io/natural_order.h"
#include "model/builder.h"
#include "sort/sort.h"

namespace netloupe {
namespace {

struct SortKey {
  std::optional<double> number;
  std::string_view text;
  uint32_t index = 0;
};

void sort_keys(std::vector<SortKey>& keys, bool descending) {
  for (uint32_t index = 0; index < keys.size(); ++index) keys[index].index = index;
  merge_sort(keys, [descending](const SortKey& left, const SortKey& right) {
    if (left.number.has_value() != right.number.has_value()) return left.number.has_value();
    if (left.number != right.number) return (left.number < right.number) != descending;
    if (left.text != right.text) return precedes_naturally(left.text, right.text) != descending;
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

const overlay::Column* column_keyed(const LayerTable& table, std::string_view key) {
  for (const overlay::ColumnPtr& column : table.columns) {
    if (column->key == key) return column.get();
  }
  return nullptr;
}

SortKey cell_key(const overlay::Cell& cell) {
  if (!cell.amount) return cell.category == kNone ? SortKey{} : SortKey{cell.category};
  const double number = overlay::as_real(*cell.amount);
  return std::isnan(number) ? SortKey{} : SortKey{number};
}

// For the columns that every table has. Any other name keeps the file's order.
SortKey sort_key(const Layer& layer, std::string_view column, size_t position) {
  if (column == "name") return {0, layer.name()};
  if (column == "type") return {0, layer.type()};
  if (column == "device") return {0, layer.device()};
  if (column != "shape") return {position};
  const bool has_shape = layer.output && layer.output->shape;
  return {has_shape ? element_count(*layer.output->shape) : std::nullopt};
}

// Sums up the rows that have the same text in one column. Without a column, those are all rows.
std::vector<LayerTotals> totals_by(const LayerTable& table, std::string_view name_column) {
  const std::vector<overlay::Total> nothing(table.columns.size());
  NameIndex index;
  std::vector<LayerTotals> sums;
  for (const Layer& row : table.rows) {
    const std::string_view name = sort_key(row, name_column, 0).text;
    const uint32_t place = index.insert(name, static_cast<uint32_t>(sums.size()));
    if (place == sums.size()) sums.push_back({std::string(name), 0, nothing});
    ++sums[place].nodes;
    for (size_t each = 0; each < table.columns.size(); ++each) {
      const overlay::Column& column = *table.columns[each];
      sums[place].totals[each].add(column, column.cell(row.graph, row.id));
    }
  }
  std::vector<SortKey> keys;
  keys.reserve(sums.size());
  const size_t order = table.lists_tensors ? overlay::kWeightBytesColumn : overlay::kMacsColumn;
  for (const LayerTotals& each : sums) {
    keys.push_back({cell_key(each.totals[order].cell).number.value_or(0)});
  }
  sort_by_keys(sums, std::move(keys), true);
  return sums;
}

std::vector<Layer> select_tensors(const Graph& graph, const LayerQuery& query) {
  Bytes wanted(graph.values.size(), !query.matches);
  if (query.matches) {
    for (const Match& match : *query.matches) wanted[match.id] = 1;
  }
  std::vector<Layer> rows;
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    if (wanted[id] != 0) rows.push_back({0, id, nullptr, &graph.values[id]});
  }
  return rows;
}

std::vector<Layer> select_rows(const Model& model, const LayerQuery& query) {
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
      rows.push_back({graph_id, id, &node, output});
    }
  }
  return rows;
}

}  // namespace

std::string_view Layer::name() const {
  return output && (!node || node->name.empty()) ? output->name : node->name;
}

std::string_view Layer::type() const { return node ? node->title() : output->type_text(); }

std::string_view Layer::device() const { return node ? node->device : std::string_view(); }

std::string Layer::shape() const {
  return output && output->shape ? shape_text(*output->shape) : "";
}

LayerTable layer_table(const Model& model, overlay::Columns& columns, const LayerQuery& query) {
  LayerTable table{.lists_tensors = is_weight_file(model)};
  table.rows =
      table.lists_tensors ? select_tensors(model.graphs[0], query) : select_rows(model, query);
  table.is_per_image = !table.lists_tensors && costs_are_per_image(model);
  for (const overlay::ColumnPtr& column : columns.all()) {
    if (column->is_in_table) table.columns.push_back(column);
  }
  table.totals.totals.resize(table.columns.size());
  if (!table.rows.empty()) table.totals = totals_by(table, {})[0];
  table.by_type = totals_by(table, "type");
  table.by_device = totals_by(table, "device");
  if (table.by_device.size() == 1 && table.by_device[0].name.empty()) table.by_device.clear();

  const overlay::Column* sorted = column_keyed(table, query.sort);
  std::vector<SortKey> keys;
  keys.reserve(table.rows.size());
  for (const Layer& row : table.rows) {
    keys.push_back(sorted ? cell_key(sorted->cell(row.graph, row.id))
                          : sort_key(row, query.sort, keys.size()));
  }
  sort_by_keys(table.rows, std::move(keys), query.descending);
  return table;
}

}  // namespace netloupe
