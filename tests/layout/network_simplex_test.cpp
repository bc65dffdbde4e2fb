#include "layout/network_simplex.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>

namespace netloupe::layout {
namespace {

constexpr int64_t kForbidden = INT64_MAX;

int64_t cost(const std::vector<Constraint>& constraints, const Positions& positions) {
  int64_t total = 0;
  for (const Constraint& constraint : constraints) {
    const int64_t slack = positions[constraint.to] - positions[constraint.from] - constraint.length;
    if (constraint.is_minimum && slack < 0) return kForbidden;
    total += constraint.weight * std::abs(slack);
  }
  return total;
}

// Costs of this kind are at their minimum exactly when no set of nodes gains by moving one step.
TEST(NetworkSimplex, ReachesTheMinimum) {
  constexpr uint32_t kNodes = 7;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&random](uint32_t limit) {
      return static_cast<uint32_t>(random() % limit);
    };
    std::vector<Constraint> constraints(below(16));
    for (Constraint& constraint : constraints) {
      constraint.from = below(kNodes - 1);
      constraint.to = constraint.from + 1 + below(kNodes - 1 - constraint.from);
      constraint.length = below(4);
      constraint.weight = static_cast<int32_t>(below(4));
      constraint.is_minimum = below(2) == 0;
    }
    Positions positions = {0, 5, 10, 15, 20, 25, 30};
    network_simplex(constraints, positions);

    const int64_t reached = cost(constraints, positions);
    ASSERT_NE(reached, kForbidden) << "seed " << seed;
    for (uint32_t set = 1; set < 1U << kNodes; ++set) {
      Positions moved = positions;
      for (uint32_t node = 0; node < kNodes; ++node) moved[node] += (set >> node) % 2;
      ASSERT_GE(cost(constraints, moved), reached) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace netloupe::layout
