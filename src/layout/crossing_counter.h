// Answers what sifting asks about a cluster of columns: how often it crosses, and where it would
// cross least.
#pragma once

#include "layout/column_graph.h"

namespace netloupe::layout {

// Two keys with no column between them that matters to the cluster.
struct Slot {
  double left;
  double right;
  int64_t cost;  // 2 for each crossing with an outside line, and 1 for the wrong side.
};

class CrossingCounter {
 public:
  // Watches `keys`, which the caller may change between questions.
  CrossingCounter(const ColumnGraph& graph, const Keys& keys, int64_t budget);

  // Once the budget is spent, answers are incomplete and must not be acted on.
  bool has_budget() const { return work_left_ > 0; }
  void spend(int64_t work) { work_left_ -= work; }

  void select(std::span<const uint32_t> cluster);
  int64_t count_crossings();

  // The best slot for the cluster, taken as a bundle of lines. Of equally good slots, those on the
  // `leaning` side of `main` win (-1 left, 1 right, 0 neither), and then the one nearest to `key`.
  Slot best_slot(double key, uint32_t main, int leaning);

  // The columns that the last best_slot weighed.
  const Indexes& met() const { return met_; }

 private:
  bool is_inside(uint32_t column) const { return selections_[column] == selection_; }
  bool touches(const ColumnEdge& edge) const {
    return is_inside(edge.upper) || is_inside(edge.lower);
  }
  int order_of(uint32_t one, uint32_t other) const { return keys_[one] < keys_[other] ? 1 : -1; }
  void meet(uint32_t column, int64_t step);
  void meet_line(uint32_t near, uint32_t far, uint32_t anchor);
  void meet_gap(uint32_t gap);
  void meet_along(const ColumnEdge& own);

  const ColumnGraph& graph_;
  const Keys& keys_;
  int64_t work_left_;
  Groups passers_;  // By gap with edges, the columns that pass it.

  Indexes selections_;  // By column: equal to selection_ if it is in the cluster.
  uint32_t selection_ = 0;
  uint32_t first_gap_ = 0;
  uint32_t last_gap_ = 0;

  std::vector<ColumnEdge> own_lines_;
  Indexes met_;
  int64_t leftmost_crossings_ = 0;  // With the cluster left of everything.
  std::vector<uint8_t> is_met_;
  std::vector<int64_t> steps_;  // By column: the crossings added by passing it from left to right.
};

}  // namespace netloupe::layout
