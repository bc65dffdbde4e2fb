// Several nodes that together compute one known operation.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "simplify/dataflow.h"

namespace netloupe::simplify {

struct Pattern {
  ops::Op op = ops::Op::kUnknown;
  std::string_view label;
  std::vector<NodeId> nodes;
  NodeId last = kNone;          // Gives the result. No other node's is used outside.
  std::vector<ValueId> inputs;  // The data; of attention: query, key, value and any masks.
  Attributes parameters;        // Named as ops::resolved_parameters() names them.
  NodeId main = kNone;          // Its most telling node: the softmax, the sigmoid.
  bool owns_input = false;      // No other layer uses its only input.
};

struct Patterns {
  const Pattern* of(NodeId node) const {
    return index_of_node[node] == kNone ? nullptr : &found[index_of_node[node]];
  }

  std::vector<Pattern> found;
  std::vector<uint32_t> index_of_node;
};

// No two patterns share a node.
Patterns find_patterns(const Dataflow& flow);

// The pattern of rules.cpp whose result `last` computes.
std::optional<Pattern> match_rules(const Dataflow& flow, NodeId last);
// Scaled dot-product attention around a softmax: with the nodes that split and join its heads, or
// without them.
std::optional<Pattern> match_attention(const Dataflow& flow, NodeId softmax, bool with_heads);

// Whether it is a layer that does nothing but its canonical operation.
bool is_plain_layer(const Dataflow& flow, NodeId node);

}  // namespace netloupe::simplify
