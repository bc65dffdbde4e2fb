#include "compare/layers.h"

#include <algorithm>
#include <utility>

#include "compare/window.h"
#include "simplify/chains.h"

namespace netloupe::compare {
namespace {

using ops::Op;
using ops::OperandRole;
using simplify::for_each_value;
using simplify::NodeKind;
using simplify::Step;

// Longer runs of reshapes, scales or activations are cut into several layers.
constexpr size_t kLongestRun = 16;

bool moves_elements(Op op) {
  return ops::is_reshape(op) || op == Op::kTranspose || op == Op::kChannelShuffle;
}

bool normalizes(Op op) {
  return op == Op::kLayerNorm || op == Op::kRmsNorm || op == Op::kInstanceNorm ||
         op == Op::kGroupNorm;
}

class LayerCutter {
 public:
  explicit LayerCutter(LayerGraph& graph)
      : graph_(graph),
        flow_(graph.flow),
        layers_(graph.layers),
        origins_(graph.graph().values.size()) {}

  void cut() {
    for (const ValueId input : graph_.graph().inputs) {
      if (flow_.is_data(input)) origin_of(input);
    }
    for (const NodeId node : flow_.order()) {
      if (flow_.kind(node) != NodeKind::kLayer) continue;
      const Step step = simplify::step_of(flow_, graph_.patterns, node);
      if (step.last == node) take(step);
    }
    for (const ValueId output : graph_.graph().outputs) {
      Layer end{.kind = LayerKind::kOutput, .computes = false, .result = output};
      connect(end, output);
      add(std::move(end));
    }
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (is_shared_affine(layers_[id])) hand_to_users(id);
    }
    for (Layer& layer : layers_) {
      std::erase_if(layer.users, [&](LayerId user) { return is_handed_on(layers_[user]); });
    }
  }

 private:
  struct Origin {
    LayerId layer = kNone;
    uint32_t result = 0;
    uint32_t hops = 0;       // Nodes since that layer's own.
    bool is_shared = false;  // Something else uses a value on the way.
    bool is_moved = false;   // A reshape or transpose lies on the way.
  };

  LayerId add(Layer layer) {
    const auto id = static_cast<LayerId>(layers_.size());
    for (const LayerInput& input : layer.inputs) layers_[input.from].users.push_back(id);
    layers_.push_back(std::move(layer));
    return id;
  }

  Origin origin_of(ValueId value) {
    const ValueId source = flow_.source(value);
    if (origins_[source].layer == kNone && graph_.value(source).producer == kNone) {
      origins_[source] = {add({.kind = LayerKind::kInput, .computes = false, .result = source})};
    }
    return origins_[source];
  }

  void connect(Layer& layer, ValueId value) {
    if (value == kNone || !flow_.is_data(value)) return;
    const Origin origin = origin_of(value);
    if (origin.layer != kNone) layer.inputs.push_back({origin.layer, origin.result, value});
  }

  // The canonical operands first, so that their order is the same for all formats.
  std::vector<ValueId> data_inputs(const Step& step) const {
    if (step.pattern) return step.pattern->inputs;
    std::vector<ValueId> inputs;
    for (const ops::Operand& operand : flow_.op(step.last).operands) {
      if (operand.value != kNone && flow_.is_data(operand.value)) inputs.push_back(operand.value);
    }
    if (inputs.size() == flow_.variable_inputs(step.last)) return inputs;
    std::vector<ValueId> operands = inputs;
    std::ranges::sort(operands);
    for_each_value(graph_.graph().nodes[step.last].inputs, [&](ValueId input) {
      if (flow_.is_data(input) && !std::ranges::binary_search(operands, input)) {
        inputs.push_back(input);
      }
    });
    return inputs;
  }

  void take(const Step& step) {
    const std::vector<ValueId> inputs = data_inputs(step);
    const ValueId result = flow_.first_result(step.last);
    if (inputs.size() == 1 && result != kNone && flow_.can_merge(step.last)) {
      Origin origin = origin_of(inputs.front());
      const NodeId producer = flow_.source_layer(inputs.front());
      origin.is_shared |=
          producer == kNone ||
          !(step.pattern ? step.pattern->owns_input : flow_.sole_user(producer) == step.last);
      if (origin.layer != kNone && ++origin.hops <= kLongestRun && continues(step, origin)) {
        origins_[result] = origin;
        return;
      }
    }
    start_layer(step, inputs);
  }

  // Whether the step belongs to the layer before it, to the one after it, or to the edge between.
  bool continues(const Step& step, Origin& origin) {
    const bool is_plain = simplify::is_plain_layer(flow_, step.last);
    if (is_plain && flow_.is_used(step.last) && (moves_elements(step.op) || does_nothing(step))) {
      graph_.is_layout[step.last] = true;
      origin.is_moved |= moves_elements(step.op);
      return true;
    }
    if (is_plain && step.op == Op::kPad) return pads_its_users(graph_.flow, step.last);
    if (origin.is_shared) return false;

    Layer& layer = layers_[origin.layer];
    if (ops::is_activation(step.op) && step.op != Op::kPrelu) {
      lend_bias(step.last, origin);
      layer.activations.push_back(activation_of(step));
      layer.activation_nodes.push_back(step.last);
    } else if (simplify::is_affine(flow_, step) && folds_into(layer, step, origin.is_moved)) {
      layer.affine_nodes.push_back(step.last);
    } else {
      return false;
    }
    add_fused_activations(layer, step.last);
    layer.result = flow_.first_result(step.last);
    return true;
  }

  // Adding 0 and multiplying by 1, which converters drop.
  bool does_nothing(const Step& step) const {
    if (ops::family_of(step.op) != Op::kElementwise || !simplify::is_affine(flow_, step)) {
      return false;
    }
    const double neutral = step.op == Op::kAdd || step.op == Op::kSub ? 0 : 1;
    return std::ranges::any_of(flow_.op(step.last).operands, [&](const ops::Operand& operand) {
      return flow_.scalar(operand.value) == neutral;
    });
  }

  bool folds_into(const Layer& layer, const Step& step, bool is_moved) const {
    if (!layer.activations.empty() || layer.is_fused_addition) return false;
    uint64_t length = 1;
    for (const ops::Operand& operand : flow_.op(step.last).operands) {
      if (operand.value == kNone || !flow_.is_constant(operand.value)) continue;
      length = std::max(length, simplify::elements_of(graph_.value(operand.value)));
    }
    if (layer.kind == LayerKind::kLinear) {
      return (length == 1 && !is_moved) || (layer.weights && length == layer.weights->rows());
    }
    return (!is_moved || length == 1) &&
           (layer.kind == LayerKind::kAffine || layer.kind == LayerKind::kNormalization);
  }

  ops::Activation activation_of(const Step& step) const {
    if (!step.pattern) return ops::as_activation(flow_.op(step.last)).value_or(ops::Activation{});
    if (step.op != Op::kHardSwish && step.op != Op::kHardSigmoid) return {step.op};
    const auto parameter = [&](std::string_view name, double otherwise) {
      return static_cast<float>(
          find(step.pattern->parameters, name).as_float().value_or(otherwise));
    };
    return {step.op, parameter("alpha", 1.0 / 6), parameter("beta", 0.5)};
  }

  void add_fused_activations(Layer& layer, NodeId node) const {
    for (const ops::Activation& fused :
         ops::fused_activations(graph_.graph().nodes[node], flow_.op(node))) {
      layer.activations.push_back(fused);
    }
  }

  // ONNX Runtime moves a product's bias into the activation or normalisation after it.
  void lend_bias(NodeId node, const Origin& origin) {
    if (origin.layer == kNone || flow_.op(node).operand(OperandRole::kBias) == kNone) return;
    Layer& layer = layers_[origin.layer];
    if (layer.kind == LayerKind::kLinear && layer.activations.empty()) layer.bias_holder = node;
  }

  LayerKind kind_of(const Step& step) const {
    if (simplify::is_linear(flow_, step)) return LayerKind::kLinear;
    if (simplify::is_affine(flow_, step)) return LayerKind::kAffine;
    return normalizes(step.op) ? LayerKind::kNormalization : LayerKind::kOperation;
  }

  void start_layer(const Step& step, std::vector<ValueId> inputs) {
    const Node& node = graph_.graph().nodes[step.last];
    Layer layer{.kind = kind_of(step), .op = step.op, .node = step.last, .pattern = step.pattern};
    layer.result = flow_.first_result(step.last);
    layer.computes = !node.auxiliary && step.op != Op::kConstant && !moves_elements(step.op) &&
                     step.op != Op::kIdentity && step.op != Op::kShape &&
                     (graph_.graph().order_only || !node.inputs.empty() || !node.outputs.empty());
    if (ops::is_activation(step.op)) layer.activations.push_back(activation_of(step));
    find_weights(layer);

    const ValueId residual = flow_.op(step.last).operand(OperandRole::kResidual);
    const auto residual_place = std::find(inputs.rbegin(), inputs.rend(), residual);
    const bool adds_residual = inputs.size() > 1 && residual_place != inputs.rend();
    if (adds_residual) inputs.erase(std::next(residual_place).base());
    if (!inputs.empty()) take_pad(layer, inputs.front());
    for (const ValueId input : inputs) connect(layer, input);
    if (graph_.graph().order_only && !layers_.empty()) {
      layer.inputs.push_back({static_cast<LayerId>(layers_.size() - 1)});
    }

    LayerId id = kNone;
    if (adds_residual) {
      id = add_with_addition(std::move(layer), residual);
    } else {
      add_fused_activations(layer, step.last);
      id = add(std::move(layer));
    }
    uint32_t index = 0;
    for_each_value(node.outputs, [&](ValueId result) { origins_[result] = {id, index++}; });
  }

  void take_pad(Layer& layer, ValueId& input) const {
    const NodeId pad = flow_.source_layer(input);
    if (pad == kNone || flow_.op(pad).op != Op::kPad || origins_[flow_.source(input)].hops == 0) {
      return;
    }
    layer.pad = pad;
    input = flow_.op(pad).operand(size_t{0});
  }

  // A normalisation adds its residual first, and any other layer last. Returns the later layer.
  LayerId add_with_addition(Layer layer, ValueId residual) {
    const NodeId node = layer.node;
    Layer addition{.op = Op::kAdd, .node = node, .is_fused_addition = true, .result = layer.result};
    if (layer.kind == LayerKind::kNormalization) {
      addition.inputs = std::move(layer.inputs);
      if (!addition.inputs.empty()) lend_bias(node, {addition.inputs.front().from});
      connect(addition, residual);
      layer.inputs = {{add(std::move(addition))}};
      return add(std::move(layer));
    }
    // Only the type tells the order: ConvReluAdd or ConvAddRelu.
    const bool adds_last = graph_.graph().nodes[node].type.ends_with("Add");
    add_fused_activations(adds_last ? layer : addition, node);
    addition.inputs = {{add(std::move(layer))}};
    connect(addition, residual);
    return add(std::move(addition));
  }

  // Converters compute the common start of several runs of scales and shifts only once.
  bool is_shared_affine(const Layer& layer) const {
    const auto is_affine = [&](const Layer& own) {
      return own.kind == LayerKind::kAffine && !own.pattern && own.inputs.size() == 1;
    };
    const auto goes_on = [&](LayerId user) {
      return is_affine(layers_[user]) &&
             flow_.source(layers_[user].inputs.front().value) == layer.result;
    };
    return is_affine(layer) && layer.activations.empty() && layer.shared_affine_nodes.empty() &&
           layer.users.size() > 1 && std::ranges::all_of(layer.users, goes_on);
  }

  static bool is_handed_on(const Layer& layer) {
    return layer.kind == LayerKind::kAffine && !layer.computes;
  }

  // Each user gets its whole run again, and the shared layer is left with nothing to compute.
  void hand_to_users(LayerId id) {
    Layer& shared = layers_[id];
    std::vector<LayerId>& siblings = layers_[shared.inputs.front().from].users;
    for (const LayerId user : std::exchange(shared.users, {})) {
      std::vector<NodeId>& nodes = layers_[user].shared_affine_nodes;
      nodes = shared.affine_nodes;
      nodes.insert(nodes.begin(), shared.node);
      layers_[user].inputs = shared.inputs;
      siblings.push_back(user);
    }
    shared.computes = false;
  }

  void find_weights(Layer& layer) const {
    if (layer.kind == LayerKind::kLinear) {
      layer.weights = WeightMatrix::of_layer(flow_, layer.node);
    } else {
      const std::vector<ValueId> constants = constants_of(graph_, layer);
      const auto largest = std::ranges::max_element(constants, {}, [&](ValueId constant) {
        return simplify::elements_of(graph_.value(flow_.stored(constant)));
      });
      if (largest != constants.end()) layer.weights = WeightMatrix::of_operand(flow_, *largest);
    }
    if (layer.weights) layer.fingerprint = Fingerprint(*layer.weights);
  }

  LayerGraph& graph_;
  const simplify::Dataflow& flow_;
  std::vector<Layer>& layers_;
  std::vector<Origin> origins_;  // By value, behind pass-through nodes.
};

}  // namespace

LayerGraph::LayerGraph(const Model& owner, GraphId graph)
    : model(owner),
      id(graph),
      flow(owner, graph),
      patterns(simplify::find_patterns(flow)),
      simplified(simplify::simplify(flow, patterns)),
      is_layout(flow.order().size()),
      node_hashes(flow.order().size()) {
  layers.reserve(simplified.boxes.size() + flow.graph().inputs.size() +
                 flow.graph().outputs.size());
  LayerCutter(*this).cut();
  for (NodeId node = 0; node < node_hashes.size(); ++node) {
    const bool stays_with_producer = flow.kind(node) == NodeKind::kPassThrough &&
                                     flow.source_layer(flow.first_result(node)) != kNone;
    if (flow.kind(node) == NodeKind::kLayer || stays_with_producer) {
      node_hashes[node] = hash_of_node(flow, node);
    }
  }
}

std::vector<NodeId> LayerGraph::layout_path(const LayerInput& input) const {
  std::vector<NodeId> path;
  ValueId next = input.value;
  for (size_t hops = 0; next != kNone && hops < kLongestRun; ++hops) {
    const NodeId node = flow.source_layer(next);
    if (node == kNone || node == layers[input.from].node) break;
    if (is_layout[node]) path.push_back(node);
    next = kNone;
    if (const simplify::Pattern* pattern = patterns.of(node)) {
      next = pattern->inputs.front();
    } else {
      for_each_value(graph().nodes[node].inputs, [&](ValueId operand) {
        if (flow.is_data(operand)) next = operand;
      });
    }
  }
  return path;
}

std::vector<ValueId> constants_of(const LayerGraph& graph, const Layer& layer) {
  std::vector<ValueId> constants;
  if (layer.node == kNone || layer.is_fused_addition) return constants;
  for (const NodeId node : layer.pattern ? layer.pattern->nodes : std::vector{layer.node}) {
    if (graph.flow.kind(node) != NodeKind::kLayer) continue;
    for (const ops::Operand& operand : graph.flow.op(node).operands) {
      if (operand.value == kNone || !graph.flow.is_constant(operand.value)) continue;
      const bool is_part_of_formula = layer.pattern && graph.flow.scalar(operand.value);
      if (operand.role != OperandRole::kParameter && !is_part_of_formula) {
        constants.push_back(operand.value);
      }
    }
  }
  return constants;
}

std::string_view title_of(const LayerGraph& graph, const Layer& layer) {
  if (layer.is_end()) return graph.value(layer.result).name;
  if (layer.is_fused_addition) return "Add";
  return layer.pattern ? layer.pattern->label : graph.graph().nodes[layer.node].title();
}

}  // namespace netloupe::compare
