#include "layout/crossing_counter.h"

#include <algorithm>

namespace netloupe::layout {

CrossingCounter::CrossingCounter(const ColumnGraph& graph, const Keys& keys, int64_t budget)
    : graph_(graph),
      keys_(keys),
      work_left_(budget),
      selections_(keys.size()),
      is_met_(keys.size()),
      steps_(keys.size()) {
  Indexes gaps;
  Indexes columns;
  for (uint32_t column = 0; column < count(keys); ++column) {
    for (uint32_t gap = graph.columns[column].top; gap < graph.columns[column].bottom; ++gap) {
      if (graph.edges_in_gap[gap].empty()) continue;
      gaps.push_back(gap);
      columns.push_back(column);
    }
  }
  passers_ = Groups(graph.layer_count, gaps);
  passers_.rename(columns);
}

void CrossingCounter::select(std::span<const uint32_t> cluster) {
  ++selection_;
  first_gap_ = kNone;
  last_gap_ = 0;
  for (const uint32_t column : cluster) {
    selections_[column] = selection_;
    first_gap_ = std::min(first_gap_, std::max(graph_.columns[column].top, 1U) - 1);
    last_gap_ = std::max(last_gap_, graph_.columns[column].bottom);
  }
  spend(last_gap_ - first_gap_ + 1);
}

int64_t CrossingCounter::count_crossings() {
  int64_t crossings = 0;
  const auto compare = [&](const ColumnEdge& edge, uint32_t upper, uint32_t lower) {
    const double above = keys_[upper] - keys_[edge.upper];
    const double below = keys_[lower] - keys_[edge.lower];
    crossings += above * below < 0 ? 1 : 0;
  };
  for (uint32_t gap = first_gap_; gap <= last_gap_; ++gap) {
    const std::span<const uint32_t> edges = graph_.edges_in_gap[gap];
    own_lines_.clear();
    for (const uint32_t passer : passers_[gap]) {
      if (is_inside(passer)) own_lines_.push_back({passer, passer, gap});
    }
    for (const uint32_t index : edges) {
      const ColumnEdge& edge = graph_.edges[index];
      if (!touches(edge) || !has_budget()) continue;
      for (const ColumnEdge& own : own_lines_) compare(edge, own.upper, own.lower);
      for (const uint32_t passer : passers_[gap]) {
        if (!is_inside(passer)) compare(edge, passer, passer);
      }
      own_lines_.push_back(edge);
      spend(count(edges) + count(passers_[gap]));
    }
    for (const uint32_t index : edges) {
      const ColumnEdge& edge = graph_.edges[index];
      if (touches(edge)) continue;
      for (const ColumnEdge& own : own_lines_) compare(edge, own.upper, own.lower);
    }
    spend(count(edges) + count(passers_[gap]));
  }
  return crossings;
}

void CrossingCounter::meet(uint32_t column, int64_t step) {
  if (is_met_[column] == 0) met_.push_back(column);
  is_met_[column] = 1;
  steps_[column] += step;
}

// An edge to `anchor` crosses another line when their near and far ends lie in opposite orders.
void CrossingCounter::meet_line(uint32_t near, uint32_t far, uint32_t anchor) {
  const int step = order_of(anchor, far);
  if (step < 0) ++leftmost_crossings_;
  meet(near, step);
}

// An edge from the cluster to an outside column, against the other lines of its gap.
void CrossingCounter::meet_along(const ColumnEdge& own) {
  const bool leaves = is_inside(own.upper);
  const uint32_t anchor = leaves ? own.lower : own.upper;
  for (const uint32_t index : graph_.edges_in_gap[own.gap]) {
    const ColumnEdge& edge = graph_.edges[index];
    const uint32_t near = leaves ? edge.upper : edge.lower;
    const uint32_t far = leaves ? edge.lower : edge.upper;
    if (is_inside(near) || far == anchor) continue;
    if (!is_inside(far)) {
      meet_line(near, far, anchor);
    } else if (leaves && near != anchor) {
      // One edge leaves and one enters: they cross unless the cluster lies between their ends.
      meet_line(near, near, anchor);
      meet_line(anchor, anchor, near);
    }
  }
  for (const uint32_t passer : passers_[own.gap]) {
    if (!is_inside(passer) && passer != anchor) meet_line(passer, passer, anchor);
  }
  spend(count(graph_.edges_in_gap[own.gap]) + count(passers_[own.gap]));
}

void CrossingCounter::meet_gap(uint32_t gap) {
  const std::span<const uint32_t> edges = graph_.edges_in_gap[gap];
  int64_t bundle = 0;  // The lines that stay within the cluster.
  for (const uint32_t passer : passers_[gap]) bundle += is_inside(passer) ? 1 : 0;
  for (const uint32_t index : edges) {
    const ColumnEdge& edge = graph_.edges[index];
    if (is_inside(edge.upper) && is_inside(edge.lower)) ++bundle;
    if (is_inside(edge.upper) != is_inside(edge.lower) && has_budget()) meet_along(edge);
  }
  spend(count(edges) + count(passers_[gap]));
  if (bundle == 0) return;
  for (const uint32_t index : edges) {
    const ColumnEdge& edge = graph_.edges[index];
    if (touches(edge)) continue;
    meet(edge.upper, bundle * order_of(edge.upper, edge.lower));
    meet(edge.lower, bundle * order_of(edge.lower, edge.upper));
  }
}

Slot CrossingCounter::best_slot(double key, uint32_t main, int leaning) {
  met_.clear();
  leftmost_crossings_ = 0;
  meet(main, 0);
  for (uint32_t gap = first_gap_; gap <= last_gap_ && has_budget(); ++gap) meet_gap(gap);
  sort_by_key(met_, keys_);
  spend(int64_t{4} * count(met_));

  // Slot s is just left of met_[s]. A crossing costs 2, and the wrong side 1.
  uint32_t best = 0;
  int64_t cost = (2 * leftmost_crossings_) + (leaning > 0 ? 1 : 0);
  int64_t least = cost;
  for (uint32_t slot = 1; slot <= count(met_); ++slot) {
    const uint32_t passed = met_[slot - 1];
    cost += (2 * steps_[passed]) - (passed == main ? leaning : 0);
    if (cost < least || (cost == least && keys_[passed] < key)) {
      least = cost;
      best = slot;
    }
    steps_[passed] = 0;
    is_met_[passed] = 0;
  }
  const double beyond = 2.0 * count(keys_);
  return {best > 0 ? keys_[met_[best - 1]] : keys_[met_.front()] - beyond,
          best < count(met_) ? keys_[met_[best]] : keys_[met_.back()] + beyond, least};
}

}  // namespace netloupe::layout
