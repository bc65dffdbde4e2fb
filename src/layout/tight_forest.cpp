// The feasible tree of Gansner et al. (1993), grown as in Prim's algorithm: the tree moves as a
// whole until the nearest constraint that leaves it is tight, and takes that constraint's other end
// in. Cost: O(constraints log constraints), because the move is one number and waiting constraints
// sit in heaps.
#include <algorithm>

#include "layout/layout.h"
#include "layout/network_simplex.h"

namespace netloupe::layout {
namespace {

// A constraint's end inside the tree, and how far the tree must have moved for it to be tight.
struct Candidate {
  int64_t distance;
  uint32_t end;

  // The standard heap has its greatest entry on top.
  bool operator<(const Candidate& other) const {
    return distance != other.distance ? distance > other.distance : end > other.end;
  }
};

class Grower {
 public:
  Grower(const std::vector<Constraint>& constraints, Positions& positions)
      : constraints_(constraints), positions_(positions) {
    Indexes node_of_end(2 * constraints.size());
    for (uint32_t end = 0; end < count(node_of_end); ++end) node_of_end[end] = far_node(end ^ 1);
    forest_.ends = Groups(count(positions), node_of_end);
    forest_.parent_constraint.assign(positions.size(), kNone);
    forest_.root.assign(positions.size(), kNone);
    forest_.top_down.reserve(positions.size());
  }

  TightForest grow() {
    for (uint32_t root = 0; root < count(positions_); ++root) {
      if (forest_.root[root] != kNone) continue;
      shift_ = 0;
      take_in(root, kNone, root);
      for (uint32_t end = next_end(); end != kNone; end = next_end()) {
        take_in(far_node(end), end / 2, root);
      }
    }
    return std::move(forest_);
  }

 private:
  uint32_t far_node(uint32_t end) const {
    return end % 2 == 0 ? constraints_[end / 2].to : constraints_[end / 2].from;
  }
  bool leaves_tree(uint32_t end) const { return forest_.root[far_node(end)] == kNone; }

  // Only differences matter, so positions in the tree are kept without the tree's shift.
  void take_in(uint32_t node, uint32_t parent_constraint, uint32_t root) {
    forest_.root[node] = root;
    forest_.parent_constraint[node] = parent_constraint;
    forest_.top_down.push_back(node);
    positions_[node] -= shift_;
    for (const uint32_t end : forest_.ends[node]) {
      if (!leaves_tree(end)) continue;
      const int64_t length = constraints_[end / 2].length;
      const int64_t tight_at =
          positions_[far_node(end)] - positions_[node] + (end % 2 == 0 ? -length : length);
      if (tight_at == shift_) {
        tight_.push_back(end);
        continue;
      }
      std::vector<Candidate>& heap = tight_at > shift_ ? ahead_ : behind_;
      heap.push_back({tight_at > shift_ ? tight_at : -tight_at, end});
      std::push_heap(heap.begin(), heap.end());
    }
  }

  void drop_taken(std::vector<Candidate>& heap) const {
    while (!heap.empty() && !leaves_tree(heap.front().end)) {
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
    }
  }

  uint32_t next_end() {
    while (!tight_.empty()) {
      const uint32_t end = tight_.back();
      tight_.pop_back();
      if (leaves_tree(end)) return end;
    }
    drop_taken(ahead_);
    drop_taken(behind_);
    if (ahead_.empty() && behind_.empty()) return kNone;
    const bool go_ahead =
        behind_.empty() ||
        (!ahead_.empty() && ahead_.front().distance - shift_ <= behind_.front().distance + shift_);
    const Candidate nearest = go_ahead ? ahead_.front() : behind_.front();
    shift_ = go_ahead ? nearest.distance : -nearest.distance;
    return nearest.end;
  }

  const std::vector<Constraint>& constraints_;
  Positions& positions_;
  TightForest forest_;
  int64_t shift_ = 0;
  Indexes tight_;
  std::vector<Candidate> ahead_;
  std::vector<Candidate> behind_;  // With distances negated.
};

}  // namespace

TightForest grow_tight_forest(const std::vector<Constraint>& constraints, Positions& positions) {
  return Grower(constraints, positions).grow();
}

}  // namespace netloupe::layout
