#include "deploy/schedule.h"

#include <algorithm>

#include "analysis/infer.h"
#include "analysis/order.h"
#include "io/text.h"

namespace netloupe::deploy {
namespace {

std::vector<ValueId> values_of(const std::vector<Port>& ports) {
  std::vector<ValueId> values;
  for (const Port& port : ports)
    values.insert(values.end(), port.values.begin(), port.values.end());
  return values;
}

bool can_fold(const Graph& graph, const Node& node, const ops::CanonicalOp& op,
              const std::vector<uint8_t>& is_constant) {
  using ops::Op;
  // An operator that netloupe doesn't know may have state.
  if (op.op == Op::kUnknown || varies_by_run(op.op) || op.op == Op::kCompiled) return false;
  if (op.op == Op::kShape && op.operand(0) != kNone) {
    const std::optional<Shape>& shape = graph.values[op.operand(0)].shape;
    return shape && sizes_of(*shape);
  }
  const std::vector<ValueId> inputs = values_read(node);
  if (inputs.empty()) return op.op == Op::kConstant || op.op == Op::kFill;
  return std::ranges::all_of(inputs, [&](ValueId id) { return is_constant[id] != 0; });
}

}  // namespace

Schedule schedule_of(const Model& model, GraphId graph_id) {
  const Graph& graph = model.graphs[graph_id];
  Schedule schedule{execution_order(graph), std::vector<uint8_t>(graph.nodes.size())};
  for (const Value& value : graph.values) schedule.is_constant.push_back(value.constant ? 1 : 0);
  for (const NodeId id : schedule.order) {
    const Node& node = graph.nodes[id];
    if (!can_fold(graph, node, canonical_ops(model, graph_id)[id], schedule.is_constant)) continue;
    schedule.is_folded[id] = 1;
    for (const ValueId output : values_written(node)) schedule.is_constant[output] = 1;
  }
  return schedule;
}

std::vector<ValueId> values_read(const Node& node) { return values_of(node.inputs); }

std::vector<ValueId> values_written(const Node& node) { return values_of(node.outputs); }

std::string node_name(const Graph& graph, NodeId node) {
  if (!graph.nodes[node].name.empty()) return graph.nodes[node].name;
  const std::vector<ValueId> outputs = values_written(graph.nodes[node]);
  const bool has_named_output = !outputs.empty() && !graph.values[outputs[0]].name.empty();
  return has_named_output ? graph.values[outputs[0]].name : cat("#", node);
}

}  // namespace netloupe::deploy
