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
  for (uint32_t column = 0; column < count(keys); ++column) {
    for (uint32_t gap = weave.columns[column].top; gap < weave.columns[column].bottom; ++gap) {
      if (weave.ties_in_gap[gap].empty()) continue;
      gaps.push_back(gap);
      passer_columns_.push_back(column);
    }
  }
  passers_ = Groups(weave.layer_count, gaps);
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
    if (upper == tie.upper || lower == tie.lower) return;
    if (order_of(tie.upper, upper) != order_of(tie.lower, lower)) ++crossings;
  };
  for (uint32_t gap = first_gap_; gap <= last_gap_; ++gap) {
    const std::span<const uint32_t> ties = weave_.ties_in_gap[gap];
    for (uint32_t index = 0; index < count(ties) && has_budget(); ++index) {
      const Tie& tie = weave_.ties[ties[index]];
      const bool is_own = is_inside(tie.upper) || is_inside(tie.lower);
      for (const uint32_t earlier : ties.first(index)) {
        const Tie& other = weave_.ties[earlier];
        if (is_own || is_inside(other.upper) || is_inside(other.lower)) {
          compare(tie, other.upper, other.lower);
        }
      }
      for (const uint32_t entry : passers_[gap]) {
        const uint32_t passer = passer_columns_[entry];
        if (is_own || is_inside(passer)) compare(tie, passer, passer);
      }
      spend(1 + index + count(passers_[gap]));
    }
  }
  return crossings;
}

void Survey::meet(uint32_t column, int64_t step) {
  if (is_met_[column] == 0) met_.push_back(column);
  is_met_[column] = 1;
  steps_[column] += step;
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
      meet(near, order_of(anchor, far));
    } else if (leaves && near != anchor) {
      // One tie leaves and one enters: they cross unless the cluster lies between their ends.
      meet(near, order_of(anchor, near));
      meet(anchor, order_of(near, anchor));
    }
  }
  for (const uint32_t entry : passers_[own.gap]) {
    const uint32_t passer = passer_columns_[entry];
    if (!is_inside(passer) && passer != anchor) meet(passer, order_of(anchor, passer));
  }
  spend(count(weave_.ties_in_gap[own.gap]) + count(passers_[own.gap]));
}

void Survey::meet_gap(uint32_t gap) {
  const std::span<const uint32_t> ties = weave_.ties_in_gap[gap];
  int64_t bundle = 0;  // The lines that stay within the cluster.
  for (const uint32_t entry : passers_[gap]) bundle += is_inside(passer_columns_[entry]) ? 1 : 0;
  for (const uint32_t index : ties) {
    const Tie& tie = weave_.ties[index];
    if (is_inside(tie.upper) && is_inside(tie.lower)) ++bundle;
    if (is_inside(tie.upper) != is_inside(tie.lower) && has_budget()) meet_along(tie);
  }
  spend(count(ties) + count(passers_[gap]));
  if (bundle == 0) return;
  for (const uint32_t index : ties) {
    const Tie& tie = weave_.ties[index];
    if (is_inside(tie.upper) || is_inside(tie.lower)) continue;
    meet(tie.upper, bundle * order_of(tie.upper, tie.lower));
    meet(tie.lower, bundle * order_of(tie.lower, tie.upper));
  }
}

Slot Survey::best_slot(double key, uint32_t main, int leaning) {
  met_.clear();
  meet(main, 0);
  for (uint32_t gap = first_gap_; gap <= last_gap_ && has_budget(); ++gap) meet_gap(gap);
  sort_by_key(met_, keys_);
  spend(int64_t{4} * count(met_));

  // Slot s is just left of met_[s]. A crossing costs 2, so that leaning only settles ties.
  uint32_t best = 0;
  int64_t cost = 0;
  int64_t least = 0;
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
          best < count(met_) ? keys_[met_[best]] : keys_[met_.back()] + beyond};
}

}  // namespace netloupe::layout
