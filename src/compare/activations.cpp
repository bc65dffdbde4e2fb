#include "compare/activations.h"

#include <algorithm>
#include <cmath>

#include "io/text.h"

namespace netloupe::compare {
namespace {

using ops::Activation;
using ops::Op;

struct Interval {
  Interval within(const Interval& other) const {
    return {std::max(low, other.low), std::min(high, other.high), std::max(step, other.step)};
  }

  double low = -INFINITY;
  double high = INFINITY;
  double step = 0;  // Of the quantisation, if there is one.
};

// Nothing unless all that the activations do is to clamp.
std::optional<Interval> clamp_of(const std::vector<Activation>& activations) {
  Interval clamp;
  for (const Activation& activation : activations) {
    if (activation.op == Op::kRelu) {
      clamp = clamp.within({0, INFINITY});
    } else if (activation.op == Op::kClip && activation.alpha && activation.beta) {
      clamp = clamp.within({*activation.alpha, *activation.beta});
    } else {
      return std::nullopt;
    }
  }
  return clamp;
}

// The real numbers that a quantised value can hold.
Interval range_of(const LayerGraph& graph, const Layer& layer) {
  if (layer.result == kNone) return {};
  const Value& value = typed_result(graph, layer);
  const Quantization* quantization = value.quantization.get();
  if (!quantization || quantization->scale.size() != 1 || !is_integer(value.type)) return {};
  const double count = std::ldexp(1, static_cast<int>(bit_width(value.type)));
  const double zero = quantization->zero_point.empty() ? 0 : quantization->zero_point.front();
  const double least = (is_signed_integer(value.type) ? -count / 2 : 0) - zero;
  const double scale = quantization->scale.front();
  return {least * scale, (least + count - 1) * scale, scale};
}

// Quantisers drop a ReLU whose work the range of the result does.
bool clamp_alike(const LayerPair& pair) {
  std::array<Interval, 2> clamps;
  Interval range;
  for (const size_t side : {kLeft, kRight}) {
    const std::optional<Interval> clamp = clamp_of(pair.layer(side).activations);
    if (!clamp) return false;
    clamps[side] = *clamp;
    range = range.within(range_of(pair.graph(side), pair.layer(side)));
  }
  const Interval left = clamps[kLeft].within(range);
  const Interval right = clamps[kRight].within(range);
  const auto agree = [&](double one, double other) {
    return one == other || std::abs(one - other) <= range.step;
  };
  return agree(left.low, right.low) && agree(left.high, right.high);
}

// Some compilers keep nothing of a fused activation but its name among the source layers. If the
// names are not the other model's, their number has to do.
bool is_fused_by_record(const LayerPair& pair, size_t side) {
  const Layer& other = pair.layer(1 - side);
  if (!pair.layer(side).activations.empty() || pair.node(side).source_layers.size() < 2)
    return false;
  if (!records_fusing(pair, side, other.node)) return !pair.is_same_format();
  return !other.activation_nodes.empty() &&
         records_fusing(pair, side, other.activation_nodes.back());
}

// What a file doesn't tell is no difference.
bool may_be_same(const Activation& left, const Activation& right) {
  const auto agree = [](std::optional<float> one, std::optional<float> other) {
    return !one || !other || one == other ||
           std::abs(*one - *other) <= 2e-3 * std::min(std::abs(*one), std::abs(*other));
  };
  if (left.op == Op::kUnknown || right.op == Op::kUnknown) return true;
  return left.op == right.op && agree(left.alpha, right.alpha) && agree(left.beta, right.beta);
}

std::string activation_text(const Activation& activation) {
  if (activation == Activation{Op::kClip, 0.0F, 6.0F}) return "relu6";
  if (activation.op == Op::kUnknown) return "an unknown one";
  std::vector<std::string> numbers;
  if (activation.alpha && activation.beta && (activation.alpha != 0 || activation.beta != 0)) {
    numbers.push_back(real_text(*activation.alpha));
    if (activation.op == Op::kClip || activation.beta != 0) {
      numbers.push_back(real_text(*activation.beta));
    }
  }
  const std::string name = replaced(ops::name_of(activation.op), "_", " ");
  return numbers.empty() ? name : cat(name, "(", join(numbers, ", "), ")");
}

}  // namespace

const Value& typed_result(const LayerGraph& graph, const Layer& layer) {
  const Value& result = graph.value(layer.result);
  if (result.consumers.size() != 1) return result;
  const NodeId user = result.consumers.front();
  const bool quantizes = graph.flow.kind(user) == simplify::NodeKind::kPassThrough &&
                         graph.flow.op(user).op == Op::kQuantize;
  return quantizes ? graph.value(graph.flow.first_result(user)) : result;
}

std::string activations_text(const Layer& layer) {
  std::vector<std::string> texts;
  for (const Activation& activation : layer.activations) {
    texts.push_back(activation_text(activation));
  }
  return texts.empty() ? "none" : join(texts, " then ");
}

void compare_activations(const LayerPair& pair, Changes& changes) {
  const Layer& left = pair.layer(kLeft);
  const Layer& right = pair.layer(kRight);
  if (std::ranges::equal(left.activations, right.activations, may_be_same)) {
    const auto form = [](const Layer& layer) {
      return layer.activation_nodes.empty() ? "fused" : "separate";
    };
    if (left.activation_nodes.empty() != right.activation_nodes.empty()) {
      changes.push_back(change_of("activation", form(left), form(right), false));
    }
    return;
  }
  if (is_activation_dropped_with_head(pair, kLeft) ||
      is_activation_dropped_with_head(pair, kRight)) {
    return;
  }
  if (is_fused_by_record(pair, kLeft) || is_fused_by_record(pair, kRight)) {
    const auto form = [](const Layer& layer) {
      return layer.activations.empty() ? "fused" : "separate";
    };
    changes.push_back(change_of("activation", form(left), form(right), false));
    changes.back().text += ", going by the recorded source layers";
    return;
  }
  api::Change change =
      change_of("activation", activations_text(left), activations_text(right), !clamp_alike(pair));
  if (!change.matters) change.text += ", which clamps the result to the same range";
  changes.push_back(std::move(change));
}

}  // namespace netloupe::compare
