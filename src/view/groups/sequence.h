// A graph's layers in one topological order. Every group is a run of it, which is why folding can't
// make a cycle: all edges run forwards.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"
#include "simplify/simplify.h"

namespace netloupe::view {

// Consecutive positions of the sequence.
struct Run {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::string scope;  // The name that its nodes share, with its separator; or empty.

  uint32_t size() const { return end - begin; }
};

using Runs = std::vector<Run>;

// A box of the simplified graph, or else one node.
struct Step {
  NodeId main = kNone;
  const simplify::Box* box = nullptr;

  std::span<const NodeId> nodes() const {
    return box ? std::span<const NodeId>(box->nodes) : std::span(&main, 1);
  }
  std::string_view label(const Graph& graph) const {
    return box ? box->label : graph.nodes[main].title();
  }
  // The constants that it computes with, both as they are stored and as they are used.
  std::vector<ValueId> weights(const Graph& graph) const;
};

struct Sequence {
  std::vector<Step> steps;
  // Per position, and one more: how many steps before it are used at or after it.
  std::vector<uint32_t> cut;
};

// Keeps what belongs together close: a side computation comes just before its first use, and a side
// output just after its source. What many nodes share, such as a mask, comes first.
Sequence sequence_of(const Graph& graph, const simplify::SimplifiedGraph* simplified);

}  // namespace netloupe::view
