#include "simplify/chains.h"

#include <algorithm>

#include "ops/resolved.h"

namespace netloupe::simplify {
namespace {

using ops::Op;

// A long row of additions is no bias.
constexpr size_t kLongestChain = 8;

// At most one axis is longer than 1.
bool is_vector(const Value& value) {
  if (!value.shape) return false;
  return std::ranges::count_if(*value.shape, [](const Dim& dim) { return dim.size != 1; }) <= 1;
}

bool is_window(Op op) { return op == Op::kConvolution || ops::family_of(op) == Op::kPool; }

bool is_normalization(Op op) {
  return op == Op::kBatchNorm || op == Op::kLayerNorm || op == Op::kRmsNorm ||
         op == Op::kInstanceNorm || op == Op::kGroupNorm;
}

bool ends_in_activation(const Dataflow& flow, const Step& step) {
  return ops::is_activation(step.op) || !is_plain_layer(flow, step.last);
}

bool can_follow(const Dataflow& flow, const Step& main, const Step& next) {
  if (main.op == Op::kConvolution) {
    return is_affine(flow, next) || next.op == Op::kInstanceNorm || next.op == Op::kGroupNorm ||
           ops::is_activation(next.op);
  }
  return (is_linear(flow, main) || is_normalization(main.op)) && is_affine(flow, next);
}

}  // namespace

Step step_of(const Dataflow& flow, const Patterns& patterns, NodeId layer) {
  const Pattern* pattern = patterns.of(layer);
  return pattern ? Step{pattern->op, pattern->last, pattern} : Step{flow.op(layer).op, layer};
}

std::optional<Step> follower_of(const Dataflow& flow, const Patterns& patterns, const Step& step) {
  const NodeId user = flow.first_user(step.last);
  if (user == kNone || !flow.can_merge(step.last) || !flow.can_merge(user)) return std::nullopt;
  const Step next = step_of(flow, patterns, user);
  const bool follows = next.pattern
                           ? next.pattern->inputs.size() == 1 && next.pattern->owns_input
                           : flow.sole_user(step.last) == user && flow.variable_inputs(user) == 1;
  return follows ? std::optional(next) : std::nullopt;
}

bool is_linear(const Dataflow& flow, const Step& step) {
  if (step.op == Op::kConvolution || step.op == Op::kDense) return true;
  if (step.op != Op::kMatmul) return false;
  const ValueId weight = flow.op(step.last).operand(size_t{1});
  return weight != kNone && flow.is_constant(weight);
}

bool is_affine(const Dataflow& flow, const Step& step) {
  if (step.pattern || flow.variable_inputs(step.last) != 1) return false;
  if (step.op == Op::kBatchNorm || step.op == Op::kScale || step.op == Op::kBiasAdd) return true;

  const ops::CanonicalOp& op = flow.op(step.last);
  const bool commutes = step.op == Op::kAdd || step.op == Op::kMul;
  if ((!commutes && step.op != Op::kSub && step.op != Op::kDiv) || op.operands.size() != 2) {
    return false;
  }
  const auto is_constant_vector = [&](size_t index) {
    const ValueId value = op.operand(index);
    return value != kNone && flow.is_constant(value) && is_vector(flow.graph().values[value]);
  };
  return is_constant_vector(1) || (commutes && is_constant_vector(0));
}

Chain chain_from(const Dataflow& flow, const Patterns& patterns, const Step& first) {
  Chain chain{{first}};
  std::optional<Step> next = follower_of(flow, patterns, first);
  if (first.op == Op::kPad && next && is_window(next->op)) {
    chain.main = 1;
    chain.steps.push_back(*next);
    next = follower_of(flow, patterns, *next);
  }
  while (next && chain.steps.size() < kLongestChain &&
         !ends_in_activation(flow, chain.steps.back()) &&
         can_follow(flow, chain.steps[chain.main], *next)) {
    chain.steps.push_back(*next);
    next = follower_of(flow, patterns, *next);
  }
  return chain;
}

}  // namespace netloupe::simplify
