// One barycentre sweep (Sugiyama, Tagawa and Toda, 1981) over columns. A column takes its place in
// the layer where the sweep meets it, at the mean of the columns that it has edges to, and keeps
// it. Cost: the summed lengths of the columns, and a logarithm for counting crossings.
#include <algorithm>

#include "layout/column_graph.h"
#include "sort/sort.h"

namespace netloupe::layout {
namespace {

// Counts the numbers seen so far that exceed a given one (a Fenwick tree).
class Tally {
 public:
  void reset(uint32_t limit) { counts_.assign(limit + 1, 0); }

  void add(uint32_t number) {
    for (uint32_t at = number; at > 0; at &= at - 1) ++counts_[at];
  }

  uint32_t above(uint32_t number) const {
    uint32_t total = 0;
    for (uint32_t at = number + 1; at < count(counts_); at += at & (~at + 1)) total += counts_[at];
    return total;
  }

 private:
  Indexes counts_;
};

class Sweep {
 public:
  Sweep(const ColumnGraph& graph, bool downwards, const Keys& keys)
      : graph_(graph),
        downwards_(downwards),
        keys_(keys),
        end_(count(keys)),
        places_(end_),
        measures_(end_),
        first_edge_(end_, kNone),
        next_edge_(graph.edges.size()),
        left_(end_ + 1, end_),
        right_(end_ + 1, end_) {}

  uint64_t run() {
    const Indexes old_order = by_key(keys_);
    Indexes first_layers(end_);
    for (uint32_t rank = 0; rank < end_; ++rank) {
      const Column& column = graph_.columns[old_order[rank]];
      first_layers[rank] = downwards_ ? column.top : column.bottom;
    }
    const Groups starting(graph_.layer_count, first_layers);

    uint64_t crossings = 0;
    for (uint32_t step = 0; step < graph_.layer_count; ++step) {
      const uint32_t layer = downwards_ ? step : graph_.layer_count - 1 - step;
      std::span<const uint32_t> edges;
      if (step > 0) edges = graph_.edges_in_gap[downwards_ ? layer - 1 : layer];
      if (edges.empty() && starting[layer].empty()) continue;

      for (const uint32_t edge : edges) {
        next_edge_[edge] = first_edge_[ahead(edge)];
        first_edge_[ahead(edge)] = edge;
      }
      newcomers_.clear();
      for (const uint32_t rank : starting[layer]) newcomers_.push_back(old_order[rank]);
      fill_row(layer);
      crossings += count_crossings(layer);
      for (const uint32_t edge : edges) first_edge_[ahead(edge)] = kNone;
      advance(layer);
    }
    return crossings;
  }

  Keys new_keys() const {
    Keys keys(end_);
    double key = 0;
    for (uint32_t column = right_[end_]; column != end_; column = right_[column]) {
      keys[column] = key++;
    }
    return keys;
  }

 private:
  uint32_t ahead(uint32_t edge) const {
    return downwards_ ? graph_.edges[edge].lower : graph_.edges[edge].upper;
  }
  uint32_t behind(uint32_t edge) const {
    return downwards_ ? graph_.edges[edge].upper : graph_.edges[edge].lower;
  }
  bool starts_in(uint32_t column, uint32_t layer) const {
    return layer == (downwards_ ? graph_.columns[column].top : graph_.columns[column].bottom);
  }
  bool reaches(uint32_t column, uint32_t layer) const {
    return graph_.columns[column].top <= layer && layer <= graph_.columns[column].bottom;
  }

  // A newcomer without edges stays behind as many columns as the old order had before it.
  void measure_newcomers() {
    uint32_t passed = 0;
    for (const uint32_t column : newcomers_) {
      double sum = 0;
      uint32_t edges = 0;
      for (uint32_t edge = first_edge_[column]; edge != kNone; edge = next_edge_[edge], ++edges) {
        sum += places_[behind(edge)];
      }
      while (passed < count(row_) && keys_[row_[passed]] < keys_[column]) ++passed;
      measures_[column] = edges > 0 ? sum / edges : passed - 0.5;
    }
  }

  bool goes_before(uint32_t one, uint32_t other) const {
    if (measures_[one] != measures_[other]) return measures_[one] < measures_[other];
    return keys_[one] != keys_[other] ? keys_[one] < keys_[other] : one < other;
  }

  void fill_row(uint32_t layer) {
    measure_newcomers();
    merge_sort(newcomers_,
               [this](uint32_t one, uint32_t other) { return goes_before(one, other); });
    next_row_.clear();
    auto newcomer = newcomers_.begin();
    for (const uint32_t column : row_) {
      if (!reaches(column, layer)) continue;
      while (newcomer != newcomers_.end() && goes_before(*newcomer, column)) {
        next_row_.push_back(*newcomer++);
      }
      next_row_.push_back(column);
    }
    while (newcomer != newcomers_.end()) next_row_.push_back(*newcomer++);
  }

  // Lines that end in the same column do not cross, so all are counted before any is added.
  uint64_t count_crossings(uint32_t layer) {
    uint64_t crossings = 0;
    tally_.reset(count(row_));
    for (const uint32_t column : next_row_) {
      origins_.clear();
      if (!starts_in(column, layer)) origins_.push_back(places_[column]);
      for (uint32_t edge = first_edge_[column]; edge != kNone; edge = next_edge_[edge]) {
        origins_.push_back(places_[behind(edge)]);
      }
      for (const uint32_t origin : origins_) crossings += tally_.above(origin);
      for (const uint32_t origin : origins_) tally_.add(origin);
    }
    return crossings;
  }

  // Enters each newcomer into the order of all columns, just before its right neighbour.
  void advance(uint32_t layer) {
    row_.swap(next_row_);
    uint32_t neighbour = end_;
    for (uint32_t place = count(row_); place-- > 0;) {
      const uint32_t column = row_[place];
      places_[column] = place;
      measures_[column] = place;
      if (starts_in(column, layer)) {
        left_[column] = left_[neighbour];
        right_[column] = neighbour;
        right_[left_[neighbour]] = column;
        left_[neighbour] = column;
      }
      neighbour = column;
    }
  }

  const ColumnGraph& graph_;
  bool downwards_;
  const Keys& keys_;
  uint32_t end_;  // The number of columns, and the end of the ring in left_ and right_.
  Indexes row_;   // The columns of the layer behind, from left to right.
  Indexes next_row_;
  Indexes newcomers_;
  Indexes places_;  // By column, its index in row_.
  Keys measures_;
  Indexes first_edge_;  // By column, a list of the edges that reach it from the layer behind.
  Indexes next_edge_;
  Indexes left_;
  Indexes right_;
  Indexes origins_;
  Tally tally_;
};

}  // namespace

int64_t sweep_cost(const ColumnGraph& graph) {
  int64_t cost = count(graph.edges);
  for (const Column& column : graph.columns) cost += column.bottom - column.top + 1;
  return cost;
}

uint64_t sweep(const ColumnGraph& graph, bool downwards, Keys& keys) {
  Sweep pass(graph, downwards, keys);
  const uint64_t crossings = pass.run();
  keys = pass.new_keys();
  return crossings;
}

}  // namespace netloupe::layout
