// Orders the columns so that few lines cross.
// Assumes: nothing; any order of columns can be drawn.
// Guarantees: branches keep their file order unless another order saves a crossing.
// Cost: a sort, then sweeps and sifting within a budget that is linear in the size of the grid.
#include <algorithm>

#include "layout/weave.h"

namespace netloupe::layout {
namespace {

constexpr int64_t kWorkPerLink = 300;
constexpr int64_t kLeastWork = 2'000'000;
constexpr uint64_t kMostSweeps = 4;

Weave make_weave(const Grid& grid, const Layers& layers) {
  Weave weave;
  weave.columns = grid.columns;
  weave.part_of_layer = layers.part_of_layer;
  weave.main_count = layers.part_count();
  weave.layer_count = layers.layer_count();
  for (const Link& link : grid.links) {
    const Tie tie{grid.items[link.upper].column, grid.items[link.lower].column, link.gap};
    if (tie.upper != tie.lower) weave.ties.push_back(tie);
  }
  weave.ties_in_gap = Groups(weave.layer_count, weave.ties, &Tie::gap);
  return weave;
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
  const Weave weave = make_weave(grid, layers);
  const int64_t budget = kLeastWork + (kWorkPerLink * count(grid.links));
  Keys best = file_order(grid, layers);

  const uint64_t sweeps = std::min(kMostSweeps, static_cast<uint64_t>(budget) / sweep_cost(weave));
  uint64_t fewest = UINT64_MAX;
  Keys keys = best;
  for (uint64_t index = 0; index < sweeps && fewest > 0; ++index) {
    const uint64_t crossings = sweep(weave, index % 2 == 0, keys);
    if (crossings >= fewest) continue;
    fewest = crossings;
    best = keys;
  }
  if (sweeps > 0) sift(weave, budget, best);
  return {by_key(best)};
}

}  // namespace netloupe::layout
