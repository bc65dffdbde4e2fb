#include "layout/survey.h"

#include <algorithm>

namespace netloupe::layout {

Survey::Survey(const Weave& weave, const Keys& keys, int64_t budget)
    : weave_(weave),
      keys_(keys),
      work_left_(budget),
      selections_(keys.size()),
      is_met_(keys.size()),
      steps_(keys.size()) {
  Indexes gaps;
  Indexes columns;
  for (uint32_t column = 0; column < count(keys); ++column) {
    for (uint32_t gap = weave.columns[column].top; gap < weave.columns[column].bottom; ++gap) {
      if (weave.ties_in_gap[gap].empty()) continue;
      gaps.push_back(gap);
      columns.push_back(column);
    }
  }
  passers_ = Groups(weave.layer_count, gaps);
  passers_.rename(columns);
}

void Survey::select(std::span<const uint32_t> cluster) {
  ++selection_;
  first_gap_ = kNone;
  last_gap_ = 0;
  for (const uint32_t column : cluster) {
    selections_[column] = selection_;
    first_gap_ = std::min(first_gap_, std::max(weave_.columns[column].top, 1U) - 1);
    last_gap_ = std::max(last_gap_, weave_.columns[column].bottom);
  }
  spend(last_gap_ - first_gap_ + 1);
}

int64_t Survey::count_crossings() {
  int64_t crossings = 0;
  const auto compare = [&](const Tie& tie, uint32_t upper, uint32_t lower) {
    const double above = keys_[upper] - keys_[tie.upper];
    const double below = keys_[lower] - keys_[tie.lower];
    crossings += above * below < 0 ? 1 : 0;
  };
  for (uint32_t gap = first_gap_; gap <= last_gap_; ++gap) {
    const std::span<const uint32_t> ties = weave_.ties_in_gap[gap];
    own_lines_.clear();
    for (const uint32_t passer : passers_[gap]) {
      if (is_inside(passer)) own_lines_.push_back({passer, passer, gap});
    }
    for (const uint32_t index : ties) {
      const Tie& tie = weave_.ties[index];
      if (!touches(tie) || !has_budget()) continue;
      for (const Tie& own : own_lines_) compare(tie, own.upper, own.lower);
      for (const uint32_t passer : passers_[gap]) {
        if (!is_inside(passer)) compare(tie, passer, passer);
      }
      own_lines_.push_back(tie);
      spend(count(ties) + count(passers_[gap]));
    }
    for (const uint32_t index : ties) {
      const Tie& tie = weave_.ties[index];
      if (touches(tie)) continue;
      for (const Tie& own : own_lines_) compare(tie, own.upper, own.lower);
    }
    spend(count(ties) + count(passers_[gap]));
  }
  return crossings;
}

void Survey::meet(uint32_t column, int64_t step) {
  if (is_met_[column] == 0) met_.push_back(column);
  is_met_[column] = 1;
  steps_[column] += step;
}

// A tie to `anchor` crosses another line when their near and far ends lie in opposite orders.
void Survey::meet_line(uint32_t near, uint32_t far, uint32_t anchor) {
  const int step = order_of(anchor, far);
  if (step < 0) ++leftmost_crossings_;
  meet(near, step);
}

// A tie from the cluster to an outside column, against the other lines of its gap.
void Survey::meet_along(const Tie& own) {
  const bool leaves = is_inside(own.upper);
  const uint32_t anchor = leaves ? own.lower : own.upper;
  for (const uint32_t index : weave_.ties_in_gap[own.gap]) {
    const Tie& tie = weave_.ties[index];
    const uint32_t near = leaves ? tie.upper : tie.lower;
    const uint32_t far = leaves ? tie.lower : tie.upper;
    if (is_inside(near) || far == anchor) continue;
    if (!is_inside(far)) {
      meet_line(near, far, anchor);
    } else if (leaves && near != anchor) {
      // One tie leaves and one enters: they cross unless the cluster lies between their ends.
      meet_line(near, near, anchor);
      meet_line(anchor, anchor, near);
    }
  }
  for (const uint32_t passer : passers_[own.gap]) {
    if (!is_inside(passer) && passer != anchor) meet_line(passer, passer, anchor);
  }
  spend(count(weave_.ties_in_gap[own.gap]) + count(passers_[own.gap]));
}

void Survey::meet_gap(uint32_t gap) {
  const std::span<const uint32_t> ties = weave_.ties_in_gap[gap];
  int64_t bundle = 0;  // The lines that stay within the cluster.
  for (const uint32_t passer : passers_[gap]) bundle += is_inside(passer) ? 1 : 0;
  for (const uint32_t index : ties) {
    const Tie& tie = weave_.ties[index];
    if (is_inside(tie.upper) && is_inside(tie.lower)) ++bundle;
    if (is_inside(tie.upper) != is_inside(tie.lower) && has_budget()) meet_along(tie);
  }
  spend(count(ties) + count(passers_[gap]));
  if (bundle == 0) return;
  for (const uint32_t index : ties) {
    const Tie& tie = weave_.ties[index];
    if (touches(tie)) continue;
    meet(tie.upper, bundle * order_of(tie.upper, tie.lower));
    meet(tie.lower, bundle * order_of(tie.lower, tie.upper));
  }
}

Slot Survey::best_slot(double key, uint32_t main, int leaning) {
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
