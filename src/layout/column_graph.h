// The grid as crossing reduction sees it: columns, which never cross, and the edges between them.
#pragma once

#include "layout/phases.h"

namespace netloupe::layout {

// A link between two different columns.
struct ColumnEdge {
  uint32_t upper;
  uint32_t lower;
  uint32_t gap;
};

struct ColumnGraph {
  std::span<const Column> columns;
  std::span<const uint32_t> part_of_layer;
  uint32_t main_count = 0;  // The first columns are main paths.
  uint32_t layer_count = 0;
  std::vector<ColumnEdge> edges;
  Groups edges_in_gap;
};

// By column: a lower key is further left.
using Keys = std::vector<double>;

// Lists the columns from left to right.
Indexes by_key(const Keys& keys);

// The work that one sweep takes.
int64_t sweep_cost(const ColumnGraph& graph);

// Reorders by barycentres in one direction, and returns the number of crossings that remain.
uint64_t sweep(const ColumnGraph& graph, bool downwards, Keys& keys);

// Moves columns to better places for as long as that helps and `budget` lasts.
void sift(const ColumnGraph& graph, int64_t budget, Keys& keys);

}  // namespace netloupe::layout
