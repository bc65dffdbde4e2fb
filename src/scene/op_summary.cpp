#include "scene/op_summary.h"

#include <algorithm>
#include <cmath>

#include "io/text.h"
#include "ops/resolved.h"
#include "scene/value_text.h"

namespace netloupe::scene {
namespace {

using ops::CanonicalOp;
using ops::Op;
using ops::Param;

constexpr size_t kLongestSummary = 36;
// A bound from here on means "to the end".
constexpr double kEndless = 999'999'999;

const Shape* shape_of_value(const Graph& graph, ValueId id) {
  return id != kNone && graph.values[id].shape ? &*graph.values[id].shape : nullptr;
}

std::string list_text(const Ints& numbers, std::string_view separator) {
  std::string text;
  for (const int64_t number : numbers) text += cat(text.empty() ? "" : separator, number);
  return text;
}

// Empty if all are 1, and one number if all are equal.
std::string factor_text(std::string_view prefix, const Ints& factors) {
  if (factors.empty()) return {};
  if (std::ranges::count(factors, factors[0]) != std::ssize(factors))
    return cat(prefix, list_text(factors, "×"));
  return factors[0] == 1 ? "" : cat(prefix, factors[0]);
}

void append_part(std::string& text, std::string_view part) {
  if (!part.empty()) text += cat(text.empty() ? "" : ", ", part);
}

// Empty unless the weight agrees with the data's and the output's shapes, if it is known at all.
std::string channels_text(const Graph& graph, const Node& node, const CanonicalOp& op,
                          int64_t groups) {
  const Shape* data = shape_of_value(graph, op.operand(0));
  const std::vector<ValueId> results = node.results();
  const Shape* output = results.empty() ? nullptr : shape_of_value(graph, results[0]);
  if (!data || !output || data->size() != output->size()) return {};
  const std::optional<ops::ImageAxes> image = ops::image_axes(op, data->size());
  if (!image) return {};
  const int64_t inputs = (*data)[image->channels].size;
  const int64_t outputs = (*output)[image->channels].size;
  if (inputs < 0 || outputs < 0) return {};

  const std::optional<ops::WeightAxes> axes = ops::weight_axes(graph, op);
  if (axes && !axes->groups && !op.flag(Param::kTransposed)) {
    if ((*shape_of_value(graph, op.operand(1)))[axes->outputs].size != outputs) return {};
  }
  if (lowercase(node.title()).contains("depthwise") && groups == inputs)
    return cat(inputs, "→", outputs);
  if (groups > 1 && groups == inputs && groups == outputs) return cat(inputs, " depthwise");
  return cat(inputs, "→", outputs, groups > 1 ? cat(", ", groups, " groups") : "");
}

std::string window_text(const Graph& graph, const Node& node, const CanonicalOp& op) {
  const ops::ResolvedWindow window = ops::resolved_window(graph, op);
  std::string text;
  if (!window.kernel.empty()) {
    text = cat(window.kernel.size() == 1 ? "kernel " : "", list_text(window.kernel, "×"),
               factor_text(op.flag(Param::kTransposed) ? " up " : " /", window.strides));
  }
  append_part(text, factor_text("dilated ", window.dilations));
  if (op.op == Op::kConvolution)
    append_part(text, channels_text(graph, node, op, window.groups.value_or(1)));
  return text;
}

std::string product_text(const Graph& graph, const CanonicalOp& op) {
  const Shape* weight = shape_of_value(graph, op.operand(1));
  const std::optional<ops::WeightAxes> axes = ops::weight_axes(graph, op);
  if (!axes || weight->size() != 2) return {};
  const Dim& inputs = (*weight)[axes->inputs];
  const Dim& outputs = (*weight)[axes->outputs];
  return inputs.is_number() && outputs.is_number() ? cat(inputs.size, "→", outputs.size) : "";
}

// "start:end:step", without what goes without saying. Empty if any of it is unknown.
std::string range_text(const CanonicalOp& op, size_t index) {
  const auto item = [&](Param parameter, double otherwise) {
    const ops::Argument& list = op.argument(parameter);
    if (!op.has(parameter)) return otherwise;
    return index < list.numbers.size() ? list.numbers[index].number() : NAN;
  };
  const auto is_masked = [&](Param mask) {
    return (static_cast<int64_t>(op.number(mask, 0).value_or(0)) >> index & 1) != 0;
  };
  const double start = item(Param::kStarts, 0);
  const double end = item(Param::kEnds, NAN);
  const double step = item(Param::kSteps, 1);
  if (std::isnan(start + end + step) || std::abs(start) >= kEndless || std::abs(step) >= kEndless)
    return {};
  if (is_masked(Param::kShrinkMask)) return cat(std::llround(start));
  const bool from_first = is_masked(Param::kBeginMask) || (start == 0 && step > 0);
  const bool is_endless = step > 0 ? end >= kEndless : end <= -kEndless;
  const bool to_last =
      is_masked(Param::kEndMask) || is_endless || (end == 0 && op.flag(Param::kZeroIsEnd));
  if (!to_last && std::abs(end) >= kEndless) return {};
  return cat(from_first ? "" : cat(std::llround(start)), ":", to_last ? "" : cat(std::llround(end)),
             step == 1 ? "" : cat(":", std::llround(step)));
}

// As NumPy writes it: "[:, 1:, ::2]".
std::string slice_text(const Graph& graph, const CanonicalOp& op) {
  constexpr size_t kHighestRank = 6;
  const Shape* data = shape_of_value(graph, op.operand(0));
  const std::optional<Ints> axes = op.integers(Param::kAxes);
  const size_t count = op.argument(Param::kEnds).numbers.size();
  for (const Param mask : {Param::kBeginMask, Param::kEndMask, Param::kShrinkMask}) {
    if (!(std::abs(op.number(mask, 0).value_or(NAN)) < kEndless)) return {};
  }
  const bool moves_axes =
      op.number(Param::kEllipsisMask, 0) != 0 || op.number(Param::kNewAxisMask, 0) != 0;
  if (!data || data->size() > kHighestRank || !axes || count == 0 || count > data->size() ||
      moves_axes)
    return {};
  if (!axes->empty() && axes->size() != count) return {};

  std::vector<std::string> ranges(data->size(), ":");
  for (size_t index = 0; index < count; ++index) {
    int64_t axis = axes->empty() ? static_cast<int64_t>(index) : (*axes)[index];
    if (axis < 0) axis += std::ssize(ranges);
    const std::string range = range_text(op, index);
    if (axis < 0 || axis >= std::ssize(ranges) || range.empty()) return {};
    ranges[static_cast<size_t>(axis)] = range;
  }
  while (ranges.size() > 1 && ranges.back() == ":") ranges.pop_back();
  return cat("[", join(ranges, ", "), "]");
}

// A reshape's target as the file gives it, if that is a constant.
std::string target_text(const Graph& graph, const Node& node) {
  const std::vector<ValueId> operands = node.operands();
  if (operands.size() != 2 || operands[1] == kNone) return {};
  return numbers_text(graph.values[operands[1]]);
}

std::string clip_text(const CanonicalOp& op) {
  const ops::Activation clip = *ops::as_activation(op);
  if (!clip.alpha || !clip.beta || (clip.op != Op::kClip) ||
      (!op.has(Param::kMin) && !op.has(Param::kMax)))
    return {};
  return cat(real_number_text(*clip.alpha), " to ", real_number_text(*clip.beta));
}

// One of the resolved parameters, after a caption; empty if it is unknown.
std::string parameter_text(const Graph& graph, const CanonicalOp& op, const char* name,
                           const char* caption = "") {
  const Attributes parameters = ops::resolved_parameters(graph, op);
  const Datum& value = find(parameters, name);
  if (const auto* number = value.get<double>()) return caption + real_number_text(*number);
  const std::string text =
      value.as_text().empty() ? list_text(value.as_ints(), ", ") : std::string(value.as_text());
  return text.empty() ? "" : caption + text;
}

OpSummary full_summary(const Graph& graph, const Node& node, const CanonicalOp& op) {
  if (op.op == Op::kConvolution || op.family() == Op::kPool) return {window_text(graph, node, op)};
  if (op.family() == Op::kReduce) return {parameter_text(graph, op, "axes", "over "), true};
  switch (op.op) {
    case Op::kDense:
    case Op::kMatmul: return {product_text(graph, op)};
    case Op::kTranspose: return {parameter_text(graph, op, "order"), true};
    case Op::kReshape: return {target_text(graph, node), true};
    case Op::kSlice: return {slice_text(graph, op), true};
    case Op::kClip: return {clip_text(op), true};
    case Op::kConcat:
    case Op::kSplit:
    case Op::kGather:
    case Op::kSoftmax:
    case Op::kLogSoftmax: return {parameter_text(graph, op, "axis", "axis ")};
    case Op::kLeakyRelu: return {parameter_text(graph, op, "alpha")};
    case Op::kResize: return {parameter_text(graph, op, "mode")};
    case Op::kEinsum: return {parameter_text(graph, op, "equation")};
    case Op::kQuantize:
    case Op::kDequantize: {
      const std::optional<LinearScale> scale = operand_scale(graph, node);
      return {scale ? scale->text() : "", true};
    }
    default: return {};
  }
}

}  // namespace

OpSummary summarize_op(const Graph& graph, const Node& node, const CanonicalOp& op) {
  OpSummary summary = full_summary(graph, node, op);
  // A summary with its middle left out would mislead.
  return summary.text.empty() || summary.text.size() > kLongestSummary ? OpSummary{}
                                                                       : std::move(summary);
}

}  // namespace netloupe::scene
