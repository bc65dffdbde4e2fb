#include "check/uses.h"

#include <algorithm>
#include <ranges>

#include "analysis/infer.h"
#include "analysis/order.h"
#include "io/text.h"

namespace netloupe::check {
namespace {

using ops::Op;
using ops::OperandRole;

constexpr uint8_t kLayerWeights = kWeights | kLearned | kArithmetic;

bool only_picks(Op op) {
  return op == Op::kMin || op == Op::kMax || op == Op::kWhere || op == Op::kClip ||
         op == Op::kPad || op == Op::kFill || op == Op::kOneHot || op == Op::kScatterNd ||
         (op >= Op::kEqual && op <= Op::kGreaterEqual);
}

bool passes_on(const ops::CanonicalOp& op) {
  return op.family() == Op::kIdentity || op.family() == Op::kConvert || ops::is_reshape(op.op) ||
         op.op == Op::kTranspose || op.op == Op::kBroadcast;
}

bool is_matrix(const Value& value) { return value.shape && value.shape->size() >= 2; }

uint8_t use_as(OperandRole role, Op op, const Value& value) {
  // Slopes of zero make a plain ReLU.
  if (role == OperandRole::kWeight && op == Op::kPrelu) return kLearned | kArithmetic;
  // Some models add one to the scale of a normalisation, which then starts as zeros.
  if (role == OperandRole::kWeight || (role == OperandRole::kScale && op != Op::kRmsNorm)) {
    return kLayerWeights;
  }
  if (role != OperandRole::kData && role != OperandRole::kParameter &&
      role != OperandRole::kResidual) {
    return kLearned | kArithmetic;
  }
  const bool is_table = op == Op::kGather && role == OperandRole::kData && is_matrix(value) &&
                        (is_float(value.type) || value.quantization);
  return is_table ? kWeights : 0;
}

// For the operators whose operands have no roles.
uint8_t use_by_name(const Port& port, const Node& node, const Value& value) {
  const std::string name = lowercase(port.name);
  if (name.size() == 7 && name.ends_with("_scale")) {
    return node.attribute("block_size").as_int() > 0 ? 0 : kQuantScale;
  }
  const bool is_weights = name.contains("weight") || name == "filter" || name == "w" || name == "r";
  return is_weights && is_matrix(value) && !name.contains("scale") && !name.contains("zero")
             ? kLayerWeights
             : 0;
}

// A file of weights alone has only their names to go by. LoRA's second factor starts as zeros.
uint8_t use_without_graph(const Value& value) {
  const std::string name = lowercase(value.name);
  if (name.ends_with("bias") || name.contains("lora_b") || name.contains("lora_up")) {
    return is_matrix(value) ? kArithmetic : kLearned | kArithmetic;
  }
  return name.ends_with("weight") && is_matrix(value) ? kLayerWeights : kArithmetic;
}

}  // namespace

std::vector<uint8_t> uses_in(const Model& model, GraphId id) {
  const Graph& graph = model.graphs[id];
  std::vector<uint8_t> uses(graph.values.size());
  if (graph.nodes.empty()) std::ranges::transform(graph.values, uses.begin(), use_without_graph);

  const std::vector<NodeId> order = topological_order(graph);
  for (const NodeId index : std::views::reverse(order)) {
    const Node& node = graph.nodes[index];
    const ops::CanonicalOp& op = canonical_ops(model, id)[index];
    const std::vector<ValueId> results = node.results();
    const bool has_result = !results.empty() && results.front() != kNone;
    const ValueId passed = passes_on(op) && has_result ? op.operand(0) : kNone;
    const bool has_scale_operands = std::ranges::any_of(node.inputs, [](const Port& port) {
      return port.name.ends_with("_scale") && !port.values.empty();
    });

    if (passed != kNone) uses[passed] |= uses[results.front()];
    for (const ops::Operand& operand : op.operands) {
      if (operand.value == kNone) continue;
      uses[operand.value] |= use_as(operand.role, op.op, graph.values[operand.value]);
    }
    for (const Port& port : node.inputs) {
      for (const ValueId input : port.values) {
        uses[input] |= use_by_name(port, node, graph.values[input]);
        if (input != passed && !only_picks(op.op)) uses[input] |= kArithmetic;
        if (has_scale_operands) uses[input] |= kHasOwnScale;
      }
    }
    if (has_scale_operands && has_result) uses[results.front()] |= kHasOwnScale;
  }
  return uses;
}

}  // namespace netloupe::check
