// Network simplex (Gansner, Koutsofios, North and Vo, 1993), in terms of forces. A spring outside
// the tight forest pulls with its weight. A forest spring bears whatever balances its subtree; if
// that is more than its weight it gives way, and the subtree slides until another spring is tight.
// Every step keeps the positions valid, so stopping early only leaves some cost behind.
// Cost: a step visits only the smaller side of its cut, and the steps with small sides go first.
#include "layout/springs.h"

#include <algorithm>
#include <cstdlib>

#include "layout/layout.h"

namespace netloupe::layout {
namespace {

constexpr uint32_t kFirstSideLimit = 256;

// In visits to a node or a spring. Large tangles get less per spring, since each visit misses the
// cache; large models are so regular that they need no more.
int64_t work_budget(int64_t springs) {
  return std::min(500'000 + (60 * springs), 5'000'000 + (15 * springs));
}

class Simplex {
 public:
  Simplex(const std::vector<Spring>& springs, Positions& positions)
      : springs_(springs),
        positions_(positions),
        forest_(grow_tight_forest(springs, positions)),
        tensions_(springs.size()),
        sizes_(positions.size()),
        visits_(positions.size()),
        work_left_(work_budget(count(springs))) {
    balance_forest();
  }

  void run() {
    uint32_t side_limit = kFirstSideLimit;
    while (work_left_ > 0) {
      bool stepped = false;
      bool skipped = false;
      for (uint32_t node = 0; node < count(positions_) && work_left_ > 0; ++node) {
        if (overload(node) == 0) continue;
        if (std::min(sizes_[node], sizes_[forest_.root[node]] - sizes_[node]) > side_limit) {
          skipped = true;
          continue;
        }
        give_way(node);
        stepped = true;
      }
      work_left_ -= count(positions_);
      if (!stepped && !skipped) return;
      if (!stepped) side_limit *= 4;
    }
  }

 private:
  uint32_t other_end(uint32_t spring, uint32_t node) const {
    return springs_[spring].from == node ? springs_[spring].to : springs_[spring].from;
  }
  uint32_t parent(uint32_t node) const { return other_end(forest_.parent_spring[node], node); }
  int64_t stretch(const Spring& spring) const {
    return positions_[spring.to] - positions_[spring.from] - spring.length;
  }

  // Changes a spring's tension so that it pushes `node` by `force` more.
  void push(uint32_t spring, uint32_t node, int64_t force) {
    tensions_[spring] += springs_[spring].from == node ? force : -force;
  }

  void balance_forest() {
    Positions forces(positions_.size());
    for (uint32_t index = 0; index < count(springs_); ++index) {
      const Spring& spring = springs_[index];
      if (stretch(spring) == 0) continue;
      tensions_[index] = stretch(spring) > 0 ? spring.weight : -spring.weight;
      forces[spring.from] += tensions_[index];
      forces[spring.to] -= tensions_[index];
    }
    for (uint32_t index = count(positions_); index-- > 0;) {
      const uint32_t node = forest_.top_down[index];
      sizes_[node] += 1 + count(forest_.ends[node]);
      if (forest_.parent_spring[node] == kNone) continue;
      push(forest_.parent_spring[node], node, -forces[node]);
      forces[parent(node)] += forces[node];
      sizes_[parent(node)] += sizes_[node];
    }
  }

  // The force on a node's subtree that the spring to its parent cannot bear.
  int64_t overload(uint32_t node) const {
    const uint32_t index = forest_.parent_spring[node];
    if (index == kNone) return 0;
    const Spring& spring = springs_[index];
    int64_t excess = 0;
    if (tensions_[index] > spring.weight) excess = tensions_[index] - spring.weight;
    if (tensions_[index] < -spring.weight && !spring.rigid)
      excess = tensions_[index] + spring.weight;
    return spring.to == node ? excess : -excess;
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
        if (forest_.parent_spring[child] == end / 2 && child != excluded) side_.push_back(child);
      }
    }
  }

  // Slides the listed side until a spring resists more than it did, and returns that spring. There
  // is one, since the force that moves the side comes from springs that it approaches.
  uint32_t slide_side(bool forwards) {
    uint32_t nearest = kNone;
    int64_t distance = INT64_MAX;
    for (const uint32_t node : side_) {
      for (const uint32_t end : forest_.ends[node]) {
        const uint32_t index = end / 2;
        if (visits_[other_end(index, node)] == visit_) continue;
        const Spring& spring = springs_[index];
        const bool lengthens = forwards == (spring.to == node);
        const bool can_resist = lengthens ? tensions_[index] < spring.weight
                                          : spring.rigid || tensions_[index] > -spring.weight;
        if (!can_resist || std::abs(stretch(spring)) >= distance) continue;
        distance = std::abs(stretch(spring));
        nearest = index;
      }
      if (distance == 0) return nearest;
    }
    for (const uint32_t node : side_) positions_[node] += forwards ? distance : -distance;
    return nearest;
  }

  void give_way(uint32_t top) {
    const int64_t force = overload(top);
    push(forest_.parent_spring[top], top, force);

    const bool move_subtree = sizes_[top] <= sizes_[forest_.root[top]] - sizes_[top];
    collect_side(move_subtree ? top : forest_.root[top], top);
    const uint32_t entering = slide_side(move_subtree == (force > 0));

    const bool from_inside = (visits_[springs_[entering].from] == visit_) == move_subtree;
    const uint32_t inner = from_inside ? springs_[entering].from : springs_[entering].to;
    push(entering, inner, -force);
    shift_load(parent(top), other_end(entering, inner), force, sizes_[top]);
    rehang(top, inner, entering, force);
  }

  // Outside the subtree, its force and size now act on `to` rather than `from`.
  void shift_load(uint32_t from, uint32_t to, int64_t force, uint32_t size) {
    for (; from != to; --work_left_) {
      if (sizes_[from] < sizes_[to]) {
        push(forest_.parent_spring[from], from, force);
        sizes_[from] -= size;
        from = parent(from);
      } else {
        push(forest_.parent_spring[to], to, -force);
        sizes_[to] += size;
        to = parent(to);
      }
    }
  }

  // Makes `node` the top of the subtree that was under `top`, hanging from `spring`.
  void rehang(uint32_t top, uint32_t node, uint32_t spring, int64_t force) {
    const uint32_t total = sizes_[top];
    uint32_t size = total;
    for (; node != top; --work_left_) {
      const uint32_t old_parent = parent(node);
      push(forest_.parent_spring[node], node, force);
      std::swap(forest_.parent_spring[node], spring);
      std::swap(sizes_[node], size);
      size = total - size;
      node = old_parent;
    }
    forest_.parent_spring[top] = spring;
    sizes_[top] = size;
  }

  const std::vector<Spring>& springs_;
  Positions& positions_;
  TightForest forest_;
  Positions tensions_;  // By spring. Positive draws its ends together.
  Indexes sizes_;       // By node: the nodes and spring ends in its subtree.
  Indexes side_;
  Indexes visits_;  // By node: equal to visit_ if it is in side_.
  uint32_t visit_ = 0;
  int64_t work_left_;
};

}  // namespace

void relax(const std::vector<Spring>& springs, Positions& positions) {
  Simplex(springs, positions).run();
}

}  // namespace netloupe::layout
