// Network simplex (Gansner, Koutsofios, North and Vo, 1993), on the dual flows. A constraint
// outside the tight forest carries its weight as flow. One in the forest carries whatever balances
// its subtree; if that exceeds its weight it leaves the forest, and the subtree slides until
// another is tight. Every step keeps the positions valid, so stopping early only leaves some cost
// behind. Cost: a step visits only the smaller side of its cut, and the steps with small sides go
// first.
#include "layout/network_simplex.h"

#include <algorithm>
#include <cstdlib>

#include "layout/layout.h"

namespace netloupe::layout {
namespace {

constexpr uint32_t kFirstSideLimit = 256;

// In visits to a node or a constraint. Large tangles get less per constraint, since each visit
// misses the cache; large models are so regular that they need no more.
int64_t work_budget(int64_t constraints) {
  return std::min(500'000 + (60 * constraints), 5'000'000 + (15 * constraints));
}

class Simplex {
 public:
  Simplex(const std::vector<Constraint>& constraints, Positions& positions)
      : constraints_(constraints),
        positions_(positions),
        forest_(grow_tight_forest(constraints, positions)),
        flows_(constraints.size()),
        sizes_(positions.size()),
        visits_(positions.size()),
        work_left_(work_budget(count(constraints))) {
    balance_forest();
  }

  void run() {
    uint32_t side_limit = kFirstSideLimit;
    while (work_left_ > 0) {
      bool stepped = false;
      bool skipped = false;
      for (uint32_t node = 0; node < count(positions_) && work_left_ > 0; ++node) {
        if (excess_flow(node) == 0) continue;
        if (std::min(sizes_[node], sizes_[forest_.root[node]] - sizes_[node]) > side_limit) {
          skipped = true;
          continue;
        }
        pivot(node);
        stepped = true;
      }
      work_left_ -= count(positions_);
      if (!stepped && !skipped) return;
      if (!stepped) side_limit *= 4;
    }
  }

 private:
  uint32_t other_end(uint32_t constraint, uint32_t node) const {
    return constraints_[constraint].from == node ? constraints_[constraint].to
                                                 : constraints_[constraint].from;
  }
  uint32_t parent(uint32_t node) const { return other_end(forest_.parent_constraint[node], node); }
  int64_t slack(const Constraint& constraint) const {
    return positions_[constraint.to] - positions_[constraint.from] - constraint.length;
  }

  // Sends `flow` more along the constraint, out of `node`.
  void add_flow(uint32_t constraint, uint32_t node, int64_t flow) {
    flows_[constraint] += constraints_[constraint].from == node ? flow : -flow;
  }

  void balance_forest() {
    Positions flows(positions_.size());
    for (uint32_t index = 0; index < count(constraints_); ++index) {
      const Constraint& constraint = constraints_[index];
      if (slack(constraint) == 0) continue;
      flows_[index] = slack(constraint) > 0 ? constraint.weight : -constraint.weight;
      flows[constraint.from] += flows_[index];
      flows[constraint.to] -= flows_[index];
    }
    for (uint32_t index = count(positions_); index-- > 0;) {
      const uint32_t node = forest_.top_down[index];
      sizes_[node] += 1 + count(forest_.ends[node]);
      if (forest_.parent_constraint[node] == kNone) continue;
      add_flow(forest_.parent_constraint[node], node, -flows[node]);
      flows[parent(node)] += flows[node];
      sizes_[parent(node)] += sizes_[node];
    }
  }

  // The flow on a node's subtree that exceeds the capacity of the constraint to its parent.
  int64_t excess_flow(uint32_t node) const {
    const uint32_t index = forest_.parent_constraint[node];
    if (index == kNone) return 0;
    const Constraint& constraint = constraints_[index];
    int64_t excess = 0;
    if (flows_[index] > constraint.weight) excess = flows_[index] - constraint.weight;
    if (flows_[index] < -constraint.weight && !constraint.is_minimum)
      excess = flows_[index] + constraint.weight;
    return constraint.to == node ? excess : -excess;
  }

  // Lists the subtree of `top` without that of `excluded`.
  void collect_side(uint32_t top, uint32_t excluded) {
    ++visit_;
    side_.assign(1, top);
    for (uint32_t next = 0; next < count(side_); ++next) {
      const uint32_t node = side_[next];
      visits_[node] = visit_;
      work_left_ -= 1 + count(forest_.ends[node]);
      for (const uint32_t end : forest_.ends[node]) {
        const uint32_t child = other_end(end / 2, node);
        if (forest_.parent_constraint[child] == end / 2 && child != excluded)
          side_.push_back(child);
      }
    }
  }

  // Slides the listed side until a constraint can take more flow, and returns that constraint.
  // There is one, since the flow that moves the side comes from constraints that it approaches.
  uint32_t slide_side(bool forwards) {
    uint32_t nearest = kNone;
    int64_t distance = INT64_MAX;
    for (const uint32_t node : side_) {
      for (const uint32_t end : forest_.ends[node]) {
        const uint32_t index = end / 2;
        if (visits_[other_end(index, node)] == visit_) continue;
        const Constraint& constraint = constraints_[index];
        const bool lengthens = forwards == (constraint.to == node);
        const bool has_capacity = lengthens
                                      ? flows_[index] < constraint.weight
                                      : constraint.is_minimum || flows_[index] > -constraint.weight;
        if (!has_capacity || std::abs(slack(constraint)) >= distance) continue;
        distance = std::abs(slack(constraint));
        nearest = index;
      }
      if (distance == 0) return nearest;
    }
    for (const uint32_t node : side_) positions_[node] += forwards ? distance : -distance;
    return nearest;
  }

  void pivot(uint32_t top) {
    const int64_t flow = excess_flow(top);
    add_flow(forest_.parent_constraint[top], top, flow);

    const bool move_subtree = sizes_[top] <= sizes_[forest_.root[top]] - sizes_[top];
    collect_side(move_subtree ? top : forest_.root[top], top);
    const uint32_t entering = slide_side(move_subtree == (flow > 0));

    const bool from_inside = (visits_[constraints_[entering].from] == visit_) == move_subtree;
    const uint32_t inner = from_inside ? constraints_[entering].from : constraints_[entering].to;
    add_flow(entering, inner, -flow);
    reroute(parent(top), other_end(entering, inner), flow, sizes_[top]);
    rehang(top, inner, entering, flow);
  }

  // Outside the subtree, its flow and size now reach `to` rather than `from`.
  void reroute(uint32_t from, uint32_t to, int64_t flow, uint32_t size) {
    for (; from != to; --work_left_) {
      if (sizes_[from] < sizes_[to]) {
        add_flow(forest_.parent_constraint[from], from, flow);
        sizes_[from] -= size;
        from = parent(from);
      } else {
        add_flow(forest_.parent_constraint[to], to, -flow);
        sizes_[to] += size;
        to = parent(to);
      }
    }
  }

  // Makes `node` the top of the subtree that was under `top`, hanging from `constraint`.
  void rehang(uint32_t top, uint32_t node, uint32_t constraint, int64_t flow) {
    const uint32_t total = sizes_[top];
    uint32_t size = total;
    for (; node != top; --work_left_) {
      const uint32_t old_parent = parent(node);
      add_flow(forest_.parent_constraint[node], node, flow);
      std::swap(forest_.parent_constraint[node], constraint);
      std::swap(sizes_[node], size);
      size = total - size;
      node = old_parent;
    }
    forest_.parent_constraint[top] = constraint;
    sizes_[top] = size;
  }

  const std::vector<Constraint>& constraints_;
  Positions& positions_;
  TightForest forest_;
  Positions flows_;  // By constraint. Positive draws its ends together.
  Indexes sizes_;    // By node: the nodes and constraint ends in its subtree.
  Indexes side_;
  Indexes visits_;  // By node: equal to visit_ if it is in side_.
  uint32_t visit_ = 0;
  int64_t work_left_;
};

}  // namespace

void network_simplex(const std::vector<Constraint>& constraints, Positions& positions) {
  Simplex(constraints, positions).run();
}

}  // namespace netloupe::layout
