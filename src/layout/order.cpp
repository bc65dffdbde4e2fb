// Orders the columns so that few lines cross.
// Assumes: nothing; any order of columns can be drawn.
// Guarantees: the search starts from file order, and only depends on the input.
// Cost: a sort, then two sweeps and sifting within a budget that is linear in the size of the grid.
#include <algorithm>

#include "layout/column_graph.h"

namespace netloupe::layout {
namespace {

constexpr int64_t kWorkPerLink = 150;
constexpr int64_t kLeastWork = 1'500'000;

ColumnGraph make_column_graph(const Grid& grid, const Layers& layers) {
  ColumnGraph graph;
  graph.columns = grid.columns;
  graph.part_of_layer = layers.part_of_layer;
  graph.main_count = layers.part_count();
  graph.layer_count = layers.layer_count();
  for (const Link& link : grid.links) {
    const ColumnEdge edge{grid.items[link.upper].column, grid.items[link.lower].column, link.gap};
    if (edge.upper != edge.lower) graph.edges.push_back(edge);
  }
  graph.edges_in_gap = Groups(graph.layer_count, graph.edges, &ColumnEdge::gap);
  return graph;
}

// What the file lists before the main path's node in the same layer goes left of it, and the rest
// right. Longer columns go further out, where they enclose the shorter ones.
Keys file_order(const Grid& grid, const Layers& layers) {
  Indexes main_node(layers.layer_count());
  for (uint32_t node = 0; node < grid.node_count; ++node) {
    if (grid.items[node].column < layers.part_count()) main_node[grid.items[node].top] = node;
  }
  Keys keys(grid.columns.size());
  for (uint32_t index = layers.part_count(); index < count(keys); ++index) {
    const Column& column = grid.columns[index];
    const double span = column.bottom - column.top + 1;
    const double fraction = static_cast<double>(column.first_node) / grid.node_count;
    keys[index] = (column.first_node < main_node[column.top] ? -span - 1 : span) + fraction;
  }
  return keys;
}

}  // namespace

Indexes by_key(const Keys& keys) {
  Indexes columns = first_indexes(count(keys));
  sort_by_key(columns, keys);
  return columns;
}

Ordering reduce_crossings(const Grid& grid, const Layers& layers) {
  const ColumnGraph graph = make_column_graph(grid, layers);
  const int64_t budget = kLeastWork + (kWorkPerLink * count(grid.links));
  Keys keys = file_order(grid, layers);
  // Thousands of long lines side by side: even one look at every layer would take too long.
  if (sweep_cost(graph) > budget / 2) return {by_key(keys)};

  const uint64_t crossings = sweep(graph, true, keys);
  Keys upwards = keys;
  if (crossings > 0 && sweep(graph, false, upwards) < crossings) keys = upwards;
  sift(graph, budget, keys);
  return {by_key(keys)};
}

}  // namespace netloupe::layout
