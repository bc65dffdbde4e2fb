// Layers that follow one another and belong together: pad, convolution, bias, normalisation,
// activation.
#pragma once

#include <string_view>
#include <vector>

#include "simplify/patterns.h"

namespace netloupe::simplify {

// A layer's node, or a pattern.
struct Step {
  ops::Op op = ops::Op::kUnknown;
  NodeId last = kNone;  // The node that gives its result.
  const Pattern* pattern = nullptr;
};

Step step_of(const Dataflow& flow, const Patterns& patterns, NodeId layer);

// The step that alone uses this one's result, and takes nothing else but constants.
std::optional<Step> follower_of(const Dataflow& flow, const Patterns& patterns, const Step& step);

// A convolution, or a product with constant weights.
bool is_linear(const Dataflow& flow, const Step& step);
// Scales or shifts each channel by constants: a bias, a batch normalisation.
bool is_affine(const Dataflow& flow, const Step& step);

struct Chain {
  std::vector<Step> steps;
  size_t main = 0;  // Only a pad comes before it.
};

// The longest chain that starts with this step. Data enters it at that step only.
Chain chain_from(const Dataflow& flow, const Patterns& patterns, const Step& first);

}  // namespace netloupe::simplify
