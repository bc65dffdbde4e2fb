#include "layout/springs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>

namespace netloupe::layout {
namespace {

constexpr int64_t kForbidden = INT64_MAX;

int64_t cost(const std::vector<Spring>& springs, const Positions& positions) {
  int64_t total = 0;
  for (const Spring& spring : springs) {
    const int64_t stretch = positions[spring.to] - positions[spring.from] - spring.length;
    if (spring.rigid && stretch < 0) return kForbidden;
    total += spring.weight * std::abs(stretch);
  }
  return total;
}

// Costs of this kind are at their minimum exactly when no set of nodes gains by moving one step.
TEST(Springs, RelaxReachesTheMinimum) {
  constexpr uint32_t kNodes = 7;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&random](uint32_t limit) {
      return static_cast<uint32_t>(random() % limit);
    };
    std::vector<Spring> springs(below(16));
    for (Spring& spring : springs) {
      spring.from = below(kNodes - 1);
      spring.to = spring.from + 1 + below(kNodes - 1 - spring.from);
      spring.length = below(4);
      spring.weight = static_cast<int32_t>(below(4));
      spring.rigid = below(2) == 0;
    }
    Positions positions = {0, 5, 10, 15, 20, 25, 30};
    relax(springs, positions);

    const int64_t reached = cost(springs, positions);
    ASSERT_NE(reached, kForbidden) << "seed " << seed;
    for (uint32_t set = 1; set < 1U << kNodes; ++set) {
      Positions moved = positions;
      for (uint32_t node = 0; node < kNodes; ++node) moved[node] += (set >> node) % 2;
      ASSERT_GE(cost(springs, moved), reached) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace netloupe::layout
