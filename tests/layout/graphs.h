// Graphs for the layout's tests.
#pragma once

#include <cstdint>
#include <random>

#include "layout/layout.h"

namespace netloupe::layout {

inline constexpr Size kBox{60, 24};
inline constexpr Size kLabel{70, 12};

// Builds a graph as a model does: each box gives one value, which is its trunk.
struct Net : BoxGraph {
  uint32_t add(const std::vector<uint32_t>& inputs = {}) {
    const auto box = static_cast<uint32_t>(boxes.size());
    boxes.push_back(kBox);
    for (const uint32_t input : inputs) edges.push_back({input, box, input, kLabel});
    return box;
  }

  uint32_t add_chain(uint32_t from, uint32_t length) {
    for (uint32_t step = 0; step < length; ++step) from = add({from});
    return from;
  }
};

// Mostly short forward edges, with long ones, cycles, self-loops, parallel edges and loose parts.
// The standard distributions differ between libraries, so this takes remainders.
inline BoxGraph random_graph(uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&random](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  BoxGraph graph;
  const uint32_t box_count = 1 + below(60);
  for (uint32_t box = 0; box < box_count; ++box) {
    graph.boxes.push_back({20.5 + below(140), 16.0 + below(70)});
  }
  // Some graphs are deep, so that their other edges are long.
  for (uint32_t box = 1; box < box_count && seed % 4 == 0; ++box) {
    graph.edges.push_back({box - 1, box, 0});
  }
  for (uint32_t left = below(2 * box_count); left > 0; --left) {
    Edge edge{.from = below(box_count)};
    edge.to = below(5) == 0 ? below(box_count) : (edge.from + 1 + below(3)) % box_count;
    edge.trunk = below(8) == 0 ? kNone : below(5) / 4;
    if (below(2) == 0) edge.label = {10.0 + below(120), 10.0 + below(30)};
    graph.edges.push_back(edge);
  }
  return graph;
}

}  // namespace netloupe::layout
