#include "compare/changes.h"

#include <algorithm>
#include <cmath>

#include "compare/activations.h"
#include "compare/keys.h"
#include "compare/window.h"
#include "io/text.h"

namespace netloupe::compare {
namespace {

using ops::Op;

// Parameters pass through float16 and through text.
bool is_close(double left, double right) {
  return left == right ||
         std::abs(left - right) <= 2e-3 * std::min(std::abs(left), std::abs(right));
}

bool same_parameter(std::string_view name, const Datum& left, const Datum& right) {
  if (!left.get<double>() || !right.get<double>()) return same_value(left, right);
  // Smaller ones than this vanish in float16, and beside any variance.
  constexpr double kNegligibleEpsilon = 1.3e-7;
  const double one = *left.as_float();
  const double other = *right.as_float();
  return is_close(one, other) || (name == "epsilon" && std::abs(one - other) < kNegligibleEpsilon);
}

// Without axes of size 1, which formats add and drop freely. Nothing unless it is all numbers.
std::optional<Ints> long_axes(const LayerGraph& graph, ValueId value) {
  if (value == kNone || !graph.value(value).shape) return std::nullopt;
  std::optional<Ints> sizes = sizes_of(*graph.value(value).shape);
  if (sizes) std::erase(*sizes, 1);
  return sizes;
}

// The operation's canonical parameters say all about it.
bool is_fully_described(const ops::CanonicalOp& op) {
  const Op family = op.family();
  if (ops::is_opaque(op.op) || op.op == Op::kLrn || op.op == Op::kL2Norm) return false;
  return family == Op::kSame || family == Op::kElementwise || family == Op::kPool ||
         family == Op::kConvolution || family == Op::kDense || family == Op::kMatmul ||
         family == Op::kConcat || family == Op::kReduce || family == Op::kSplit ||
         family == Op::kPad || family == Op::kCall || ops::is_reshape(family);
}

// Which elements a slice or a gather takes. A slice's starts are sorted and those at 0 are left
// out, so that they don't depend on the layout.
void add_selection(const LayerGraph& graph, const ops::CanonicalOp& op, Attributes& parameters) {
  constexpr uint64_t kMostIndexes = 16;
  std::optional<Ints> indexes;
  if (op.op == Op::kSlice && !op.has(ops::Param::kBeginMask)) {
    indexes = op.integers(ops::Param::kStarts);
    if (indexes) std::erase(*indexes, 0);
  } else if (const ValueId list = op.operand(size_t{1}); op.op == Op::kGather && list != kNone &&
                                                         graph.flow.is_constant(list) &&
                                                         graph.flow.keeps_stored_numbers(list)) {
    indexes = read_ints(graph.value(graph.flow.stored(list)).tensor, kMostIndexes);
  }
  // One that counts from the end may have been written out on the other side.
  if (!indexes || std::ranges::any_of(*indexes, [](int64_t index) { return index < 0; })) return;
  if (op.op == Op::kSlice) std::ranges::sort(*indexes);
  add(parameters, op.op == Op::kSlice ? "starts" : "indices",
      indexes->empty() ? Ints{0} : *indexes);
}

class ChangeFinder {
 public:
  ChangeFinder(const LayerPair& pair, Changes& changes)
      : pair_(pair), left_(pair.layer(kLeft)), right_(pair.layer(kRight)), changes_(changes) {}

  void find_all() {
    const bool is_same_operation = compare_operations();
    if (is_same_operation && !left_.is_fused_addition && !right_.is_fused_addition) {
      compare_parameters();
      compare_attributes();
      compare_pattern_nodes();
      if (std::ranges::none_of(changes_, &api::Change::matters)) compare_result_sizes();
    }
    if (is_same_operation || !ops::is_activation(left_.op) || !ops::is_activation(right_.op)) {
      compare_activations(pair_, changes_);
    }
    compare_types();
  }

 private:
  void add(std::string_view what, std::string left, std::string right, bool matters) {
    changes_.push_back(change_of(what, std::move(left), std::move(right), matters));
  }

  std::string title(size_t side) const {
    return std::string(title_of(pair_.graph(side), pair_.layer(side)));
  }

  const Value* data(size_t side) const {
    const std::vector<LayerInput>& inputs = pair_.layer(side).inputs;
    if (inputs.empty() || inputs.front().value == kNone) return nullptr;
    return &pair_.graph(side).value(inputs.front().value);
  }

  bool compare_operations() {
    if (operation_key(pair_.graph(kLeft), left_) != operation_key(pair_.graph(kRight), right_)) {
      const bool are_activations = ops::is_activation(left_.op) && ops::is_activation(right_.op);
      add(are_activations ? "activation" : "operation", title(kLeft), title(kRight), true);
      return false;
    }
    if (left_.kind == LayerKind::kLinear && left_.weights && right_.weights &&
        (left_.weights->rows() != right_.weights->rows() ||
         left_.weights->columns() != right_.weights->columns())) {
      add("weights' shape", shape_text(*left_.weights->stored().shape),
          shape_text(*right_.weights->stored().shape), true);
    }
    if (left_.op != right_.op) add("operator", title(kLeft), title(kRight), false);
    return true;
  }

  void compare_parameters() {
    const Attributes left = parameters_of(pair_.graph(kLeft), left_);
    const Attributes right = parameters_of(pair_.graph(kRight), right_);
    if (left_.op != right_.op) return compare_with_plain_product(left, right);
    for (const Attribute& own : left) {
      const Attribute other{own.name, find(right, own.name)};
      if (other.value.is_null() || same_parameter(own.name, own.value, other.value)) continue;
      if (is_irrelevant(own, other.value, left, right)) continue;
      add(own.name, parameter_text(own), parameter_text(other), true);
    }
  }

  // A convolution that stands for a product neither skips nor pads.
  void compare_with_plain_product(const Attributes& left, const Attributes& right) {
    if (left_.kind != LayerKind::kLinear) return;
    const bool is_left = left_.op == Op::kConvolution;
    const Ints pads = find(is_left ? left : right, "pads").as_ints();
    if (std::ranges::all_of(pads, [](int64_t pad) { return pad == 0; })) return;
    const std::string text = parameter_text({"pads", pads});
    add("pads", is_left ? text : "none", is_left ? "none" : text, true);
  }

  bool is_irrelevant(const Attribute& own, const Datum& other, const Attributes& left,
                     const Attributes& right) const {
    if (own.name == "axis" || own.name == "axes") return !axes_differ(own.value, other);
    if (left_.op == Op::kPad && own.name == "pads") return pads_alike(own.value, other);
    if (left_.pattern || !has_window(pair_.op(kLeft))) return false;
    if (pools_everything(kLeft) && pools_everything(kRight)) return true;
    if (own.value.as_ints().size() != other.as_ints().size()) return true;
    if (own.name == "dilations") {
      const Ints kernel = find(left, "kernel").as_ints();
      return !kernel.empty() && std::ranges::max(kernel) == 1;
    }
    if (own.name != "pads") return false;
    const auto pads_to_same = [&](size_t side) {
      return lowercase(pair_.op(side).text(ops::Param::kPadding)).starts_with("same");
    };
    const bool is_consequence = !same_value(find(left, "dilations"), find(right, "dilations")) ||
                                !same_value(find(left, "strides"), find(right, "strides")) ||
                                !has_same_input_sizes();
    if (pads_to_same(kLeft) && pads_to_same(kRight) && is_consequence) return true;
    const Ints ours = own.value.as_ints();
    return differ_only_beyond_windows(kLeft, ours, other.as_ints()) ||
           differ_only_beyond_windows(kRight, ours, other.as_ints());
  }

  // Whether the pads differ only at the end, where no window reaches at this side's input size.
  bool differ_only_beyond_windows(size_t side, const Ints& ours, const Ints& theirs) const {
    const ops::CanonicalOp& op = pair_.op(side);
    const std::vector<LayerInput>& inputs = pair_.layer(side).inputs;
    const size_t count = ours.size() / 2;
    if (inputs.empty() || op.flag(ops::Param::kTransposed)) return false;
    const ops::ResolvedWindow window = ops::resolved_window(pair_.graph(side).graph(), op);
    const Ints sizes = image_sizes(side, inputs.front().value);
    const Ints results =
        image_sizes(side, op.op == Op::kConvolution ? kNone : pair_.layer(side).result);
    if (sizes.size() != count || window.strides.size() != count || window.dilations.size() != count)
      return false;
    for (size_t axis = 0; axis < count; ++axis) {
      const double extent = (window.kernel[axis] - 1.0) * window.dilations[axis] + 1;
      const auto places = [&](const Ints& pads) {
        return std::floor((1.0 * sizes[axis] + pads[axis] + pads[count + axis] - extent) /
                          window.strides[axis]);
      };
      // A pooling that rounds up reaches past its pads, which is as good as having them.
      const bool is_rounded_up =
          !results.empty() && results == image_sizes(1 - side, pair_.layer(1 - side).result);
      if (ours[axis] != theirs[axis] || (places(ours) != places(theirs) && !is_rounded_up))
        return false;
    }
    return true;
  }

  // The sizes along the window's axes; empty if they are unknown.
  Ints image_sizes(size_t side, ValueId value) const {
    const LayerGraph& graph = pair_.graph(side);
    const size_t count = ops::resolved_window(graph.graph(), pair_.op(side)).kernel.size();
    if (value == kNone || !graph.value(value).shape) return {};
    const Shape& shape = *graph.value(value).shape;
    if (shape.size() <= count) return {};
    const auto end = shape.end() - (pair_.op(side).has_channels_last() ? 1 : 0);
    return sizes_of({end - static_cast<ptrdiff_t>(count), end}).value_or(Ints{});
  }

  bool has_same_input_sizes() const {
    return !left_.inputs.empty() && !right_.inputs.empty() &&
           image_sizes(kLeft, left_.inputs.front().value) ==
               image_sizes(kRight, right_.inputs.front().value);
  }

  bool pools_everything(size_t side) const {
    const ops::CanonicalOp& op = pair_.op(side);
    if (op.family() != Op::kPool) return false;
    const Ints kernel = ops::resolved_window(pair_.graph(side).graph(), op).kernel;
    return op.flag(ops::Param::kGlobal) ||
           (!kernel.empty() && kernel == image_sizes(side, op.operand(size_t{0})));
  }

  // In another layout, the same amounts lie along other axes.
  bool pads_alike(const Datum& left, const Datum& right) const {
    if (data(kLeft) && data(kRight) && data(kLeft)->shape == data(kRight)->shape &&
        pair_.is_same_format()) {
      return false;
    }
    const auto borders = [](const Ints& pads) {
      std::vector<std::pair<int64_t, int64_t>> found;
      for (size_t axis = 0; axis < pads.size() / 2; ++axis) {
        found.emplace_back(pads[axis], pads[pads.size() / 2 + axis]);
      }
      std::erase(found, std::pair<int64_t, int64_t>{});
      return found;
    };
    return std::ranges::is_permutation(borders(left.as_ints()), borders(right.as_ints()));
  }

  // An axis has another number in another layout, so only its size can tell.
  bool axes_differ(const Datum& left, const Datum& right) const {
    const Value* ours = data(kLeft);
    const Value* theirs = data(kRight);
    if (!ours || !theirs || !ours->shape || !theirs->shape) return false;
    if (pair_.is_same_format() && ours->shape == theirs->shape) return true;
    const auto sizes_at = [](const Shape& shape, const Datum& axes) {
      Ints sizes;
      for (const int64_t axis : axes.as_ints()) {
        if (axis >= 0 && axis < std::ssize(shape)) {
          sizes.push_back(shape[static_cast<size_t>(axis)].size);
        };
      }
      std::erase(sizes, 1);
      std::ranges::sort(sizes);
      return sizes;
    };
    const auto one = long_axes(pair_.graph(kLeft), left_.inputs.front().value);
    const auto other = long_axes(pair_.graph(kRight), right_.inputs.front().value);
    return one && other && std::ranges::is_permutation(*one, *other) &&
           sizes_at(*ours->shape, left) != sizes_at(*theirs->shape, right);
  }

  // The vendor's own attributes say the rest, where both are in one vendor's words.
  void compare_attributes() {
    if (left_.pattern || right_.pattern || is_fully_described(pair_.op(kLeft))) return;
    const Node& left = pair_.node(kLeft);
    const Node& right = pair_.node(kRight);
    if (!pair_.is_same_format() || left.type != right.type) return;
    for (const Attribute& attribute : left.attributes) compare_attribute(attribute);
    for (const Attribute& attribute : right.attributes) {
      if (find(left.attributes, attribute.name).is_null()) compare_attribute(attribute);
    }
  }

  void compare_attribute(const Attribute& attribute) {
    const Datum& left = pair_.node(kLeft).attribute(attribute.name);
    const Datum& right = pair_.node(kRight).attribute(attribute.name);
    if (attribute.role == Role::kDetail || hash_of_datum(left) == hash_of_datum(right)) return;
    // Versions of one operator move attributes to inputs.
    const bool is_moved = !ops::is_opaque(left_.op) && (left.is_null() || right.is_null());
    if (is_moved || std::ranges::contains(changes_, attribute.name, &api::Change::what)) return;
    const auto text = [](const Datum& value) {
      return value.is_null() ? "none" : datum_text(value, 60);
    };
    add(attribute.name, text(left), text(right), true);
  }

  // Two patterns that are spelt alike can be held against each other node by node.
  void compare_pattern_nodes() {
    if (!left_.pattern || !right_.pattern) return;
    const auto layers_in = [&](size_t side) {
      const simplify::Dataflow& flow = pair_.graph(side).flow;
      std::vector<const ops::CanonicalOp*> found;
      for (const NodeId node : pair_.layer(side).pattern->nodes) {
        if (flow.kind(node) == simplify::NodeKind::kLayer) found.push_back(&flow.op(node));
      }
      return found;
    };
    const auto left = layers_in(kLeft);
    const auto right = layers_in(kRight);
    const auto operation = &ops::CanonicalOp::op;
    if (!std::ranges::equal(left, right, {}, operation, operation)) return;
    for (size_t index = 0; index < left.size(); ++index) {
      if (left[index]->op != Op::kTranspose && left[index]->op != Op::kSoftmax) continue;
      const Attributes theirs =
          ops::resolved_parameters(pair_.graph(kRight).graph(), *right[index]);
      for (const Attribute& own :
           ops::resolved_parameters(pair_.graph(kLeft).graph(), *left[index])) {
        const Attribute other{own.name, find(theirs, own.name)};
        if (other.value.is_null() || same_value(own.value, other.value)) continue;
        add(own.name, parameter_text(own), parameter_text(other), true);
      }
    }
  }

  // Whatever the cause, a layer that makes more or less of the same inputs has changed.
  void compare_result_sizes() {
    if (left_.inputs.empty() || left_.inputs.size() != right_.inputs.size()) return;
    for (size_t index = 0; index < left_.inputs.size(); ++index) {
      const auto sizes = long_axes(pair_.graph(kLeft), left_.inputs[index].value);
      if (!sizes || sizes != long_axes(pair_.graph(kRight), right_.inputs[index].value)) return;
    }
    const auto left = long_axes(pair_.graph(kLeft), left_.result);
    const auto right = long_axes(pair_.graph(kRight), right_.result);
    if (!left || !right || element_count(*left) == element_count(*right)) return;
    add("output shape", shape_text(*pair_.graph(kLeft).value(left_.result).shape),
        shape_text(*pair_.graph(kRight).value(right_.result).shape), true);
  }

  // Of a linear layer's weights, else of its result.
  ElementType type_of(size_t side) const {
    const Layer& layer = pair_.layer(side);
    if (left_.kind == LayerKind::kLinear && left_.weights && right_.weights) {
      return layer.weights->coarsest_type();
    }
    return layer.result == kNone ? ElementType::kUnknown
                                 : typed_result(pair_.graph(side), layer).type;
  }

  void compare_types() {
    const ElementType left = type_of(kLeft);
    const ElementType right = type_of(kRight);
    if (left != right && left != ElementType::kUnknown && right != ElementType::kUnknown) {
      add("dtype", std::string(type_name(left)), std::string(type_name(right)), false);
    }
    if (left_.kind != LayerKind::kLinear || right_.kind != LayerKind::kLinear) return;
    const auto normalization = [&](size_t side) {
      const auto is_norm = [&](NodeId node) {
        return pair_.graph(side).flow.op(node).op == Op::kBatchNorm;
      };
      return std::ranges::any_of(pair_.layer(side).affine_nodes, is_norm) ? "separate" : "folded";
    };
    if (std::string_view(normalization(kLeft)) != normalization(kRight)) {
      add("normalization", normalization(kLeft), normalization(kRight), false);
    }
    if (left_.op == Op::kConvolution && right_.op == Op::kConvolution &&
        pair_.op(kLeft).has_channels_last() != pair_.op(kRight).has_channels_last()) {
      const auto layout = [&](size_t side) {
        return pair_.op(side).has_channels_last() ? "channels last" : "channels first";
      };
      add("layout", layout(kLeft), layout(kRight), false);
    }
  }

  const LayerPair& pair_;
  const Layer& left_;
  const Layer& right_;
  Changes& changes_;
};

}  // namespace

api::Change change_of(std::string_view what, std::string left, std::string right, bool matters) {
  std::string text = cat(what == "dtype" ? "type" : what, " ", left, " → ", right);
  return {std::string(what), std::move(left), std::move(right), matters, std::move(text)};
}

Attributes parameters_of(const LayerGraph& graph, const Layer& layer) {
  if (layer.node == kNone || layer.is_fused_addition || ops::is_activation(layer.op)) return {};
  if (layer.pattern) return layer.pattern->parameters;
  // Its parameters are in its scale and shift.
  if (layer.kind == LayerKind::kAffine) return {};
  const ops::CanonicalOp& op = graph.flow.op(layer.node);
  Attributes parameters = ops::resolved_parameters(graph.graph(), op);
  if (has_window(op)) add(parameters, "padded with", "zeros", Role::kDefault);
  if (layer.pad != kNone) add_pad(graph.flow, layer.pad, layer.node, parameters);
  if (layer.op == Op::kGather || layer.op == Op::kSlice) add_selection(graph, op, parameters);
  return parameters;
}

std::string parameter_text(const Attribute& parameter) {
  const Ints* numbers = parameter.value.get<Ints>();
  if (!numbers) return datum_text(parameter.value, 60);
  std::vector<std::string> parts;
  for (const int64_t number : *numbers) parts.push_back(cat(number));
  const bool is_size =
      parameter.name == "kernel" || parameter.name == "strides" || parameter.name == "dilations";
  return join(parts, is_size ? "×" : ",");
}

void add_layer_changes(const LayerPair& pair, Changes& changes) {
  Changes own;
  ChangeFinder(pair, own).find_all();
  for (api::Change& change : own) {
    if (!std::ranges::contains(changes, change.text, &api::Change::text)) {
      changes.push_back(std::move(change));
    }
  }
}

bool records_fusing(const LayerPair& pair, size_t side, NodeId other_node) {
  const LayerGraph& other = pair.graph(1 - side);
  const ValueId result = other.flow.first_result(other_node);
  return std::ranges::any_of(pair.node(side).source_layers, [&](const std::string& name) {
    return name == other.graph().nodes[other_node].name ||
           (result != kNone && name == other.value(result).name);
  });
}

bool has_unknown_parameters(const LayerPair& pair) {
  if (pair.is_same_format()) return false;
  return std::ranges::any_of(std::array{kLeft, kRight}, [&](size_t side) {
    const Layer& layer = pair.layer(side);
    if (layer.pattern || layer.is_fused_addition) return false;
    if (pair.layer(kLeft).op == pair.layer(kRight).op && has_window(pair.op(side))) {
      const ops::ResolvedWindow window =
          ops::resolved_window(pair.graph(side).graph(), pair.op(side));
      return window.strides.empty() || window.pads_before.empty();
    }
    return ops::is_opaque(layer.op) || ops::family_of(layer.op) == Op::kRecurrent;
  });
}

bool is_activation_dropped_with_head(const LayerPair& pair, size_t side) {
  const auto ends_graph = [&](size_t which) {
    return std::ranges::all_of(pair.layer(which).users, [&](LayerId user) {
      return pair.graph(which).layers[user].kind == LayerKind::kOutput;
    });
  };
  const Layer& layer = pair.layer(side);
  if (layer.activation_nodes.empty() || !pair.layer(1 - side).activations.empty()) return false;
  const std::vector<simplify::BoxId>& boxes = pair.graph(side).simplified.box_of_node;
  return layer.activation_nodes.size() == layer.activations.size() && ends_graph(1 - side) &&
         boxes[layer.activation_nodes.front()] != boxes[layer.node];
}

}  // namespace netloupe::compare
