#include "deploy/target_fit.h"

#include <algorithm>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "deploy/schedule.h"
#include "io/text.h"

namespace netloupe::deploy {
namespace {

using ops::CanonicalOp;
using ops::Op;

// The types in which a node may be said to run: its data's and its result's. Between a
// dequantisation and a quantisation, a runtime runs it in the quantised type.
std::vector<ElementType> types_of(const Graph& graph, const std::vector<CanonicalOp>& ops,
                                  NodeId id) {
  const std::vector<ValueId> outputs = values_written(graph.nodes[id]);
  const ValueId data = ops[id].operand(0);
  std::vector<ElementType> types;
  if (data != kNone) types.push_back(graph.values[data].type);
  if (!outputs.empty()) types.push_back(graph.values[outputs[0]].type);
  if (types.size() == 2) {
    const NodeId before = graph.values[data].producer;
    const std::vector<NodeId>& after = graph.values[outputs[0]].consumers;
    const auto quantizes = [&](NodeId reader) { return ops[reader].op == Op::kQuantize; };
    if (before != kNone && ops[before].op == Op::kDequantize && ops[before].operand(0) != kNone &&
        !after.empty() && std::ranges::all_of(after, quantizes)) {
      types.push_back(graph.values[ops[before].operand(0)].type);
    }
  }
  std::erase(types, ElementType::kUnknown);
  return types;
}

std::string type_list(const std::vector<ElementType>& types) {
  std::vector<std::string> names;
  for (const ElementType type : types) names.emplace_back(type_name(type));
  return join(names, ", ");
}

Support judge(const Model& model, GraphId graph_id, NodeId id, const Target& target,
              TargetFit& fit) {
  const Graph& graph = model.graphs[graph_id];
  const std::vector<CanonicalOp>& ops = canonical_ops(model, graph_id);
  const std::vector<ElementType>* wanted = target.types_for(graph.nodes[id]);
  if (!wanted && ops[id].op == Op::kCall) return Support::kFolded;
  if (!wanted) {
    fit.unsupported.push_back({graph_id, id, "not in the list"});
    return Support::kUnsupported;
  }
  if (wanted->empty()) return Support::kSupported;
  const std::vector<ElementType> own = types_of(graph, ops, id);
  if (own.empty()) return Support::kUnknownType;
  if (std::ranges::find_first_of(own, *wanted) != own.end()) return Support::kSupported;
  fit.unsupported.push_back(
      {graph_id, id, cat(type_name(own[0]), ", but the list has ", type_list(*wanted))});
  return Support::kUnsupported;
}

// Puts each node in the earliest stretch of its side that follows all that it reads. Stretches
// alternate between the sides.
uint32_t count_stretches(const Graph& graph, const Schedule& schedule,
                         const std::vector<Support>& support, bool starts_on_cpu) {
  std::vector<uint32_t> stretch_of(graph.nodes.size());
  uint32_t count = 0;
  uint32_t previous = 0;
  for (const NodeId id : schedule.order) {
    if (schedule.is_folded[id] != 0) continue;
    uint32_t stretch = graph.order_only ? previous : 0;
    for (const ValueId input : values_read(graph.nodes[id])) {
      const NodeId producer = graph.values[input].producer;
      if (producer != kNone) stretch = std::max(stretch, stretch_of[producer]);
    }
    const bool stretch_is_cpu = (stretch % 2 == 0) == starts_on_cpu;
    if (stretch_is_cpu != (support[id] == Support::kUnsupported)) ++stretch;
    previous = stretch_of[id] = stretch;
    count = std::max(count, stretch + 1);
  }
  return count;
}

void count_crossings(const Model& model, GraphId id, const Schedule& schedule, TargetFit& fit) {
  const Graph& graph = model.graphs[id];
  const auto is_on_cpu = [&](NodeId node) {
    return fit.support[id][node] == Support::kUnsupported;
  };
  for (ValueId index = 0; index < graph.values.size(); ++index) {
    const Value& value = graph.values[index];
    if (value.producer == kNone || schedule.is_constant[index] != 0) continue;
    const auto is_across = [&](NodeId reader) {
      return schedule.is_folded[reader] == 0 && is_on_cpu(reader) != is_on_cpu(value.producer);
    };
    if (std::ranges::none_of(value.consumers, is_across)) continue;
    ++fit.crossing_values;
    const std::optional<uint64_t> bytes = value_bytes(model, id, index);
    if (!bytes) fit.crossing_bytes.reset();
    if (fit.crossing_bytes)
      *fit.crossing_bytes += std::min(*bytes, UINT64_MAX - *fit.crossing_bytes);
  }
}

}  // namespace

TargetFit target_fit(const Model& model, const Target& target) {
  TargetFit fit;
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    const Graph& graph = model.graphs[id];
    const Schedule schedule = schedule_of(model, id);
    std::vector<Support>& support = fit.support.emplace_back();
    for (NodeId node = 0; node < graph.nodes.size(); ++node) {
      support.push_back(schedule.is_folded[node] != 0 ? Support::kFolded
                                                      : judge(model, id, node, target, fit));
    }
    const uint32_t stretches = std::min(count_stretches(graph, schedule, support, false),
                                        count_stretches(graph, schedule, support, true));
    if (stretches > 0) fit.hand_overs += stretches - 1;
    count_crossings(model, id, schedule, fit);
  }
  return fit;
}

}  // namespace netloupe::deploy
