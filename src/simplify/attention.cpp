// softmax(query × key × scale + mask) × value. Exporters put the scale and the masks in many places
// and orders, so this pattern is a walk outwards from the softmax rather than a formula.
#include <algorithm>

#include "simplify/patterns.h"

namespace netloupe::simplify {
namespace {

using ops::Op;

// The most nodes on one path: to the scores, to a projection, or from the result.
constexpr int kLongestPath = 6;

class AttentionMatcher {
 public:
  AttentionMatcher(const Dataflow& flow, bool with_heads) : flow_(flow), with_heads_(with_heads) {}

  std::optional<Pattern> match(NodeId softmax) {
    if (!is_plain_layer(flow_, softmax)) return std::nullopt;
    found_.main = softmax;
    found_.nodes.push_back(softmax);
    const NodeId scores = take_path_to_scores(softmax, flow_.op(softmax).operand(size_t{0}), 0);
    const NodeId product = take_path_to_product(softmax);
    if (scores == kNone || product == kNone) return std::nullopt;

    found_.inputs = {take_head_split(scores, 0), take_head_split(scores, 1),
                     take_head_split(product, 1)};
    found_.inputs.insert(found_.inputs.end(), masks_.begin(), masks_.end());
    found_.last = take_head_join(product);
    if (scale_) add(found_.parameters, "scale", *scale_);
    return std::move(found_);
  }

 private:
  bool moves_elements(NodeId node) const {
    const Op op = flow_.op(node).op;
    return (ops::is_reshape(op) || op == Op::kTranspose) && is_plain_layer(flow_, node) &&
           is_data(flow_.op(node).operand(size_t{0}));
  }

  bool is_data(ValueId value) const { return value != kNone && flow_.is_data(value); }

  bool multiplies_data(NodeId node) const {
    const ops::CanonicalOp& op = flow_.op(node);
    return op.op == Op::kMatmul && is_plain_layer(flow_, node) && is_data(op.operand(size_t{0})) &&
           is_data(op.operand(size_t{1}));
  }

  // The layer that computes the value for `user` alone.
  NodeId private_producer(ValueId value, NodeId user) const {
    const NodeId producer = is_data(value) ? flow_.source_layer(value) : kNone;
    return is_plain_layer(flow_, producer) && flow_.sole_user(producer) == user ? producer : kNone;
  }

  // If the node scales data by one number: the data.
  ValueId scaled_operand(NodeId node) const {
    const ops::CanonicalOp& op = flow_.op(node);
    if ((op.op != Op::kMul && op.op != Op::kDiv) || op.operands.size() != 2) return kNone;
    for (size_t index = 0; index < (op.op == Op::kMul ? 2 : 1); ++index) {
      const ValueId factor = op.operand(1 - index);
      if (!is_data(op.operand(index)) || factor == kNone || is_data(factor)) continue;
      if (elements_of(flow_.graph().values[factor]) <= 1) return op.operand(index);
    }
    return kNone;
  }

  void multiply_scale(std::optional<double> factor, bool divides) {
    if (!scale_ || !factor) {
      scale_.reset();
    } else {
      *scale_ *= divides ? 1 / *factor : *factor;
    }
  }

  void take_scaling(NodeId node, ValueId data) {
    const ops::CanonicalOp& op = flow_.op(node);
    const ValueId factor = op.operand(size_t{op.operand(size_t{0}) == data ? 1U : 0U});
    multiply_scale(flow_.scalar(factor), op.op == Op::kDiv);
  }

  // Returns the product of query and key, and takes the nodes on the way only if it is found.
  NodeId take_path_to_scores(NodeId user, ValueId value, int length) {
    const NodeId node = length < kLongestPath ? private_producer(value, user) : kNone;
    if (node == kNone) return kNone;
    const ops::CanonicalOp& op = flow_.op(node);
    if (multiplies_data(node)) {
      multiply_scale(op.number(ops::Param::kAlpha, 1), false);
      found_.nodes.push_back(node);
      return node;
    }
    const bool is_masking = op.op == Op::kAdd || op.op == Op::kSub || op.op == Op::kWhere ||
                            op.op == Op::kMul || op.op == Op::kMax;
    const ValueId scaled = scaled_operand(node);
    if (!is_masking && scaled == kNone && !moves_elements(node)) return kNone;
    if (op.operands.size() > 3) return kNone;

    for (const ops::Operand& operand : op.operands) {
      const NodeId scores = take_path_to_scores(node, operand.value, length + 1);
      if (scores == kNone) continue;
      if (scaled != kNone) take_scaling(node, scaled);
      for_each_value(flow_.graph().nodes[node].inputs, [&](ValueId other) {
        if (other != operand.value && is_data(other)) masks_.push_back(other);
      });
      found_.nodes.push_back(node);
      return scores;
    }
    return kNone;
  }

  NodeId take_path_to_product(NodeId node) {
    for (int length = 0; length < kLongestPath; ++length) {
      const NodeId user = flow_.sole_user(node);
      if (user == kNone || (!multiplies_data(user) && !moves_elements(user))) return kNone;
      if (flow_.source_layer(flow_.op(user).operand(size_t{0})) != node) return kNone;
      found_.nodes.push_back(user);
      if (multiplies_data(user)) return user;
      node = user;
    }
    return kNone;
  }

  // Returns the value that enters the pattern.
  ValueId take_head_split(NodeId user, size_t operand) {
    ValueId value = flow_.op(user).operand(operand);
    for (int length = 0; with_heads_ && length < kLongestPath; ++length) {
      const NodeId node = private_producer(value, user);
      if (node == kNone || std::ranges::contains(found_.nodes, node)) break;
      if (const ValueId scaled = scaled_operand(node); scaled != kNone) {
        take_scaling(node, scaled);
        value = scaled;
      } else if (moves_elements(node)) {
        value = flow_.op(node).operand(size_t{0});
      } else {
        break;
      }
      found_.nodes.push_back(node);
      user = node;
    }
    return value;
  }

  NodeId take_head_join(NodeId node) {
    for (int length = 0; with_heads_ && length < kLongestPath; ++length) {
      const NodeId user = flow_.sole_user(node);
      if (user == kNone || !moves_elements(user) || std::ranges::contains(found_.nodes, user))
        break;
      if (flow_.source_layer(flow_.op(user).operand(size_t{0})) != node) break;
      found_.nodes.push_back(user);
      node = user;
    }
    return node;
  }

  const Dataflow& flow_;
  bool with_heads_;
  Pattern found_{.op = Op::kAttention, .label = "Attention"};
  std::vector<ValueId> masks_;
  std::optional<double> scale_ = 1;
};

}  // namespace

std::optional<Pattern> match_attention(const Dataflow& flow, NodeId softmax, bool with_heads) {
  return AttentionMatcher(flow, with_heads).match(softmax);
}

}  // namespace netloupe::simplify
