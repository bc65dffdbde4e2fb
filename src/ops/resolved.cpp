#include "ops/resolved.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "io/text.h"
#include "sort/sort.h"

namespace netloupe::ops {
namespace {

const Shape* operand_shape(const Graph& graph, const CanonicalOp& op, size_t index) {
  const ValueId id = op.operand(index);
  return id != kNone && graph.values[id].shape ? &*graph.values[id].shape : nullptr;
}

SymbolicDim size_at(const Shape* shape, size_t axis) {
  const bool is_known = shape && axis < shape->size() && (*shape)[axis].is_number();
  return is_known ? SymbolicDim(static_cast<double>((*shape)[axis].size)) : SymbolicDim();
}

Ints whole_list(const SymbolicDims& dims) { return integers_of(dims).value_or(Ints()); }

// The pads that "same" comes to along an axis of that size.
Border same_pads(const WindowAxis& window, double size, bool transposed) {
  const double stride = window.stride.number();
  double total = window.extent() - stride;
  if (!transposed && stride != 1 && window.extent() != 1) {
    total += (std::ceil(size / stride) * stride) - size;
  }
  if (std::isnan(total)) return {};
  total = std::max(total, 0.0);
  const double half = std::floor(total / 2);
  return window.padding == Padding::kSameLower ? Border{total - half, half}
                                               : Border{half, total - half};
}

// The groups that the shapes imply, which holds also where a file states none.
std::optional<int64_t> group_count(const Graph& graph, const CanonicalOp& op,
                                   const ImageAxes& image) {
  const Shape* weight = operand_shape(graph, op, 1);
  const std::optional<WeightAxes> axes = weight_axes(graph, op);
  SymbolicDim groups;
  if (axes && axes->groups) {
    groups = size_at(weight, *axes->groups);
  } else if (axes && !op.flag(Param::kTransposed)) {
    groups = exact_quotient(size_at(operand_shape(graph, op, 0), image.channels),
                            size_at(weight, axes->inputs));
  }
  if (!groups.is_number() && (op.has(Param::kGroups) || op.flag(Param::kTransposed))) {
    groups = op.number(Param::kGroups, 1).value_or(NAN);
  }
  const Ints count = whole_list({groups});
  return count.empty() || count[0] < 1 ? std::nullopt : std::optional(count[0]);
}

// From the data, or where its rank is unknown, from the weight or the kernel.
std::optional<ImageAxes> image_axes_of(const Graph& graph, const CanonicalOp& op) {
  if (const Shape* data = operand_shape(graph, op, 0)) return image_axes(op, data->size());
  const std::optional<WeightAxes> axes = weight_axes(graph, op);
  return image_axes(op,
                    2 + (axes ? axes->spatial.size() : op.argument(Param::kKernel).numbers.size()));
}

std::optional<float> float_argument(const CanonicalOp& op, Param parameter, double otherwise) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const std::optional<double> number = op.number(parameter, otherwise);
  if (!number) return std::nullopt;
  // Exporters write the largest float for a bound that is open.
  if (std::abs(*number) >= kLargest) return *number < 0 ? -INFINITY : INFINITY;
  return static_cast<float>(*number);
}

Activation activation_of(Op function, const CanonicalOp& op) {
  switch (function) {
    case Op::kClip: {
      const Activation clip{function, float_argument(op, Param::kMin, -INFINITY),
                            float_argument(op, Param::kMax, INFINITY)};
      return clip.alpha == 0 && clip.beta == INFINITY ? Activation{Op::kRelu} : clip;
    }
    case Op::kLeakyRelu: {
      const std::optional<float> slope =
          op.has(Param::kAlpha) ? float_argument(op, Param::kAlpha, 0) : std::nullopt;
      return slope == 0 ? Activation{Op::kRelu} : Activation{function, slope};
    }
    case Op::kElu: return {function, float_argument(op, Param::kAlpha, 1)};
    case Op::kHardSigmoid:
    case Op::kHardSwish:
      return {function, float_argument(op, Param::kAlpha, 1.0 / 6),
              float_argument(op, Param::kBeta, 0.5)};
    default: return {function};
  }
}

Activation activation_named(std::string_view name, const CanonicalOp& op) {
  if (same_spelling(name, "relu6")) return {Op::kClip, 0, 6};
  if (same_spelling(name, "relu1") || same_spelling(name, "relu_n1_to_1")) {
    return {Op::kClip, -1, 1};
  }
  if (same_spelling(name, "swish")) return {Op::kSilu};
  for (const OpInfo& each : all_ops()) {
    if (!is_activation(each.op) || !same_spelling(name, each.name)) continue;
    // A clip without any bound is one whose bounds the file doesn't tell.
    const bool lacks_bounds = each.op == Op::kClip && !op.has(Param::kMin) && !op.has(Param::kMax);
    return lacks_bounds ? Activation{each.op, {}, {}} : activation_of(each.op, op);
  }
  return {};
}

// Collects the parameters of one operation, and leaves out those that are unknown.
class ParameterList {
 public:
  ParameterList(const Graph& graph, const CanonicalOp& op) : graph_(graph), op_(op) {
    if (const Shape* data = operand_shape(graph, op, 0)) rank_ = std::ssize(*data);
  }

  Attributes collect() {
    using enum Param;
    if (const std::optional<Activation> activation = as_activation(op_)) add_bounds(*activation);
    if (op_.op == Op::kConvolution || op_.family() == Op::kPool) add_window();
    if (op_.family() == Op::kReduce) add_reduced_axes();
    add_number(kEpsilon);
    add_word(kMode);
    add_word(kCoordinates);
    add_word(kEquation);
    switch (op_.op) {
      case Op::kSoftmax:
      case Op::kLogSoftmax:
      case Op::kLayerNorm:
      case Op::kRmsNorm:
      case Op::kTopK: add_axis(-1); break;
      case Op::kConcat: add_axis(0, op_.flag(kStack) ? 1 : 0); break;
      case Op::kSplit:
      case Op::kGather: add_axis(0); break;
      case Op::kGroupNorm:
      case Op::kChannelShuffle: add_number(kGroups); break;
      case Op::kGelu: add_gelu(); break;
      case Op::kMatmul: add_factors(); break;
      case Op::kTranspose: add_order(); break;
      case Op::kPad: add_pads(); break;
      case Op::kDepthToSpace:
      case Op::kSpaceToBatch: add(list_, "inverse", op_.flag(kInverse)); break;
      default: break;
    }
    return std::move(list_);
  }

 private:
  void add_list(std::string_view name, Ints numbers) {
    if (!numbers.empty()) add(list_, name, std::move(numbers));
  }

  void add_float(std::string_view name, std::optional<float> number) {
    if (number) add(list_, name, static_cast<double>(*number));
  }

  void add_number(Param parameter) {
    if (op_.has(parameter)) add_float(name_of(parameter), float_argument(op_, parameter, 0));
  }

  void add_word(Param parameter) {
    const std::string_view word = op_.text(parameter);
    if (!word.empty()) add(list_, name_of(parameter), lowercase(word));
  }

  // Counted from 0; nothing if one is unknown or out of range.
  std::optional<Ints> axes_of(Param parameter, int64_t rank) const {
    std::optional<Ints> axes = op_.integers(parameter);
    if (!axes || rank_ < 0) return std::nullopt;
    for (int64_t& axis : *axes) {
      if (axis < -rank || axis >= rank) return std::nullopt;
      if (axis < 0) axis += rank;
    }
    return axes;
  }

  Ints all_axes() const {
    Ints axes(static_cast<size_t>(rank_));
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
  }

  void add_axis(int64_t otherwise, int64_t new_axes = 0) {
    const int64_t rank = rank_ + new_axes;
    const std::optional<Ints> axes = axes_of(Param::kAxis, rank);
    if (!axes || rank == 0) return;
    add(list_, "axis", axes->empty() ? (otherwise + rank) % rank : std::ranges::min(*axes));
  }

  void add_reduced_axes() {
    std::optional<Ints> axes = axes_of(Param::kAxes, rank_);
    if (!axes) return;
    if (axes->empty() && !op_.flag(Param::kEmptyIsNone)) axes = all_axes();
    merge_sort(*axes);
    add(list_, "axes", std::move(*axes));
  }

  void add_order() {
    std::optional<Ints> order = axes_of(Param::kOrder, rank_);
    if (!order) return;
    if (order->empty()) {
      order = all_axes();
      std::ranges::reverse(*order);
    }
    add_list("order", std::move(*order));
  }

  void add_bounds(const Activation& activation) {
    const Op function = activation.op;
    const bool is_hard = function == Op::kHardSigmoid || function == Op::kHardSwish;
    if (function == Op::kClip) {
      add_float("min", activation.alpha);
      add_float("max", activation.beta);
    }
    if (is_hard || function == Op::kLeakyRelu || function == Op::kElu) {
      add_float("alpha", activation.alpha);
    }
    if (is_hard) add_float("beta", activation.beta);
  }

  void add_gelu() {
    if (op_.has(Param::kApproximate) && op_.number(Param::kApproximate, 0)) {
      add(list_, "approximate", op_.flag(Param::kApproximate));
    }
  }

  // Only where they differ from 1, so that a plain product has no parameters in any format.
  void add_factors() {
    for (const Param factor : {Param::kAlpha, Param::kBeta}) {
      if (op_.number(factor, 1) != 1 && !op_.has(Param::kActivation)) add_number(factor);
    }
  }

  void add_window() {
    ResolvedWindow window = resolved_window(graph_, op_);
    Ints pads = std::move(window.pads_before);
    pads.insert(pads.end(), window.pads_after.begin(), window.pads_after.end());
    const bool is_padded = std::ranges::any_of(pads, [](int64_t pad) { return pad != 0; });
    add_list("kernel", std::move(window.kernel));
    add_list("strides", std::move(window.strides));
    add_list("dilations", std::move(window.dilations));
    add_list("pads", std::move(pads));
    if (window.groups) add(list_, "groups", *window.groups);
    if (op_.op == Op::kConvolution) add(list_, "transposed", op_.flag(Param::kTransposed));
    if (op_.op == Op::kAveragePool && is_padded && op_.number(Param::kCountPads, 0)) {
      add(list_, "count_pads", op_.flag(Param::kCountPads));
    }
  }

  void add_pads() {
    if (!op_.has(Param::kMode)) add(list_, "mode", "constant");
    if (!op_.has(Param::kMode) || same_spelling(op_.text(Param::kMode), "constant")) {
      add_float("value", float_argument(op_, Param::kValue, 0));
    }
    std::optional<Ints> axes = axes_of(Param::kAxes, rank_);
    const Argument& given = op_.argument(Param::kPads);
    if (!axes || !given.has_numbers()) return;
    if (axes->empty()) axes = all_axes();
    const auto rank = static_cast<size_t>(rank_);
    SymbolicDims pads(2 * rank, 0);
    for (size_t index = 0; index < axes->size(); ++index) {
      const Border border = border_at(given.numbers, op_.flag(Param::kPaired), axes->size(), index);
      const auto axis = static_cast<size_t>((*axes)[index]);
      pads[axis] = border.before;
      pads[rank + axis] = border.after;
    }
    add_list("pads", whole_list(pads));
  }

  const Graph& graph_;
  const CanonicalOp& op_;
  int64_t rank_ = -1;  // Of the data.
  Attributes list_;
};

}  // namespace

ResolvedWindow resolved_window(const Graph& graph, const CanonicalOp& op) {
  const std::optional<ImageAxes> image = image_axes_of(graph, op);
  if (!image) return {};
  const std::optional<WeightAxes> filter = weight_axes(graph, op);
  SymbolicDims kernel;
  SymbolicDims strides;
  SymbolicDims dilations;
  SymbolicDims before;
  SymbolicDims after;
  for (size_t axis = 0; axis < image->count; ++axis) {
    const SymbolicDim size = size_at(operand_shape(graph, op, 0), image->first + axis);
    const bool has_filter = filter && filter->spatial.size() == image->count;
    WindowAxis window = window_axis(
        op, *image, axis,
        has_filter ? size_at(operand_shape(graph, op, 1), filter->spatial[axis]) : SymbolicDim());
    if (window.kernel == 0) {
      window = {size, 1, 1, Padding::kExplicit, {0, 0}};
    } else if (op.has(Param::kOutputSize) && op.family() == Op::kPool) {
      window = {};  // An adaptive pooling's windows differ from place to place.
    } else if (window.stride.is_unknown()) {
      // The file has lost the node's attributes, so the others' defaults say nothing either.
      window = {.kernel = window.kernel};
    } else if (window.padding == Padding::kSameUpper || window.padding == Padding::kSameLower) {
      window.pads = same_pads(window, size.number(), op.flag(Param::kTransposed));
    }
    // A window that has only one place takes no stride.
    const bool fits_once =
        size.number() + window.pads.before.number() + window.pads.after.number() == window.extent();
    kernel.push_back(window.kernel);
    strides.push_back(fits_once && op.family() == Op::kPool ? 1 : window.stride);
    dilations.push_back(window.dilation);
    before.push_back(window.pads.before);
    after.push_back(window.pads.after);
  }
  ResolvedWindow resolved{whole_list(kernel), whole_list(strides), whole_list(dilations)};
  if (integers_of(before) && integers_of(after)) {
    resolved.pads_before = whole_list(before);
    resolved.pads_after = whole_list(after);
  }
  if (op.op == Op::kConvolution) resolved.groups = group_count(graph, op, *image);
  return resolved;
}

std::optional<WeightAxes> weight_axes(const Graph& graph, const CanonicalOp& op) {
  const Shape* weight = operand_shape(graph, op, 1);
  if (!weight || weight->size() < 2) return std::nullopt;
  const size_t rank = weight->size();
  if (op.op == Op::kConvolution) return filter_axes(op, rank);
  WeightAxes axes{.outputs = 0, .inputs = 1};
  if (op.op == Op::kMatmul) {
    axes = {.outputs = rank - 1, .inputs = rank - 2};
    if (op.flag(Param::kTransposeB)) std::swap(axes.outputs, axes.inputs);
  } else if (op.op != Op::kDense) {
    return std::nullopt;
  } else if (op.text(Param::kWeightLayout).ends_with('O')) {
    axes = {.outputs = rank - 1, .inputs = rank - 2};
  }
  for (size_t axis = 0; axis < rank; ++axis) {
    if (axis != axes.outputs && axis != axes.inputs) axes.spatial.push_back(axis);
  }
  return axes;
}

std::optional<Activation> as_activation(const CanonicalOp& op) {
  return is_activation(op.op) ? std::optional(activation_of(op.op, op)) : std::nullopt;
}

std::vector<Activation> fused_activations(const Node& node, const CanonicalOp& op) {
  std::vector<Activation> activations;
  if (op.has(Param::kActivation)) {
    const std::string_view name = op.text(Param::kActivation);
    if (!same_spelling(name, "none")) activations.push_back(activation_named(name, op));
    return activations;
  }
  for (const std::string& name : node.activations)
    activations.push_back(activation_named(name, op));
  return activations;
}

Attributes resolved_parameters(const Graph& graph, const CanonicalOp& op) {
  return ParameterList(graph, op).collect();
}

}  // namespace netloupe::ops
