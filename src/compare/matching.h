// Finds which layer of one graph became which of the other. docs/compare.md describes the method.
#pragma once

#include <array>
#include <vector>

#include "compare/layers.h"

namespace netloupe::compare {

// Indexes whatever there is two of.
inline constexpr size_t kLeft = 0;
inline constexpr size_t kRight = 1;

struct Matching {
  // By side, then by layer: the layer of the other side, or kNone.
  std::array<std::vector<LayerId>, 2> partners;
  // Too little is alike for one to have come from the other, so nothing is matched.
  bool is_unrelated = false;
};

// Takes about linear time. Graphs that are known to belong together are never called unrelated.
Matching match_layers(const LayerGraph& left, const LayerGraph& right, bool belong_together);

}  // namespace netloupe::compare
