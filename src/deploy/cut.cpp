#include "deploy/cut.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "deploy/schedule.h"

namespace netloupe::deploy {
namespace {

using Flags = std::vector<uint8_t>;

Flags flags_of(size_t count, const std::vector<uint32_t>& indexes) {
  Flags flags(count);
  for (const uint32_t index : indexes) flags[index] = 1;
  return flags;
}

bool any_flagged(const Flags& flags, const std::vector<uint32_t>& indexes) {
  return std::ranges::any_of(indexes, [&](uint32_t index) { return flags[index] != 0; });
}

// By node: whether it depends on one of the values.
Flags nodes_after(const Graph& graph, const Schedule& schedule, const std::vector<ValueId>& start) {
  Flags reached = flags_of(graph.values.size(), start);
  Flags nodes(graph.nodes.size());
  for (const NodeId id : schedule.order) {
    if (!any_flagged(reached, values_read(graph.nodes[id]))) continue;
    nodes[id] = 1;
    for (const ValueId output : values_written(graph.nodes[id])) reached[output] = 1;
  }
  return nodes;
}

// By node: whether one of the values depends on it, other than through a `barrier`.
Flags nodes_before(const Graph& graph, const Schedule& schedule, const std::vector<ValueId>& end,
                   const std::vector<ValueId>& barrier) {
  const Flags is_barrier = flags_of(graph.values.size(), barrier);
  Flags needed = flags_of(graph.values.size(), end);
  Flags nodes(graph.nodes.size());
  for (const NodeId id : std::views::reverse(schedule.order)) {
    if (!any_flagged(needed, values_written(graph.nodes[id]))) continue;
    nodes[id] = 1;
    for (const ValueId input : values_read(graph.nodes[id])) {
      if (is_barrier[input] == 0) needed[input] = 1;
    }
  }
  return nodes;
}

void add_nodes_between(const Graph& graph, const Schedule& schedule,
                       const std::vector<ValueId>& from, const std::vector<ValueId>& to,
                       Flags& inside) {
  const Flags after =
      from.empty() ? Flags(graph.nodes.size(), 1) : nodes_after(graph, schedule, from);
  const Flags before = to.empty() ? after : nodes_before(graph, schedule, to, from);
  for (NodeId id = 0; id < graph.nodes.size(); ++id) inside[id] |= after[id] & before[id];
}

// A cut takes along the nodes that only dequantise or reshape its weights.
void add_folded_producers(const Graph& graph, const Schedule& schedule, Flags& inside) {
  for (const NodeId id : std::views::reverse(schedule.order)) {
    if (inside[id] == 0) continue;
    for (const ValueId input : values_read(graph.nodes[id])) {
      const NodeId producer = graph.values[input].producer;
      if (producer != kNone && schedule.is_folded[producer] != 0) inside[producer] = 1;
    }
  }
}

}  // namespace

Cut cut_of(const Model& model, GraphId graph_id, const std::vector<NodeId>& nodes,
           const std::vector<ValueId>& from, const std::vector<ValueId>& to) {
  const Graph& graph = model.graphs[graph_id];
  const Schedule schedule = schedule_of(model, graph_id);
  Flags inside = flags_of(graph.nodes.size(), nodes);
  if (!from.empty() || !to.empty()) add_nodes_between(graph, schedule, from, to, inside);
  add_folded_producers(graph, schedule, inside);

  Cut cut;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (inside[id] != 0) cut.nodes.push_back(id);
  }
  const Flags is_graph_output = flags_of(graph.values.size(), graph.outputs);
  const Flags is_asked_for = flags_of(graph.values.size(), to);
  const Flags is_chosen = flags_of(graph.nodes.size(), nodes);
  std::vector<ValueId> leaving;
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    const Value& value = graph.values[id];
    if (value.producer == kNone || inside[value.producer] == 0) {
      if (!value.constant && any_flagged(inside, value.consumers)) cut.inputs.push_back(id);
      continue;
    }
    const auto is_outside = [&](NodeId reader) { return inside[reader] == 0; };
    const bool leaves =
        schedule.is_constant[id] == 0 &&
        (is_graph_output[id] != 0 || std::ranges::any_of(value.consumers, is_outside));
    if (leaves) leaving.push_back(id);
    if (is_asked_for[id] != 0 || (leaves && (to.empty() || is_chosen[value.producer] != 0))) {
      cut.outputs.push_back(id);
    } else if (leaves) {
      cut.also_used.push_back(id);
    }
  }
  const Flags later = nodes_after(graph, schedule, leaving);
  cut.is_interleaved = std::ranges::any_of(cut.inputs, [&](ValueId input) {
    const NodeId producer = graph.values[input].producer;
    return producer != kNone && later[producer] != 0;
  });
  return cut;
}

}  // namespace netloupe::deploy
