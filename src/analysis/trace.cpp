#include "analysis/trace.h"

namespace netloupe {
namespace {

std::vector<uint32_t> indexes_of(const Bytes& flags) {
  std::vector<uint32_t> indexes;
  for (uint32_t index = 0; index < flags.size(); ++index) {
    if (flags[index] != 0) indexes.push_back(index);
  }
  return indexes;
}

std::vector<std::vector<NodeId>> control_neighbours(const Graph& graph, bool upstream) {
  std::vector<std::vector<NodeId>> neighbours(graph.nodes.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    for (const NodeId before : graph.nodes[id].control_inputs) {
      neighbours[upstream ? id : before].push_back(upstream ? before : id);
    }
  }
  return neighbours;
}

}  // namespace

Marks trace(const Graph& graph, NodeId start, bool upstream) {
  const std::vector<std::vector<NodeId>> controls = control_neighbours(graph, upstream);
  Bytes node_seen(graph.nodes.size());
  Bytes value_seen(graph.values.size());
  std::vector<NodeId> pending;
  const auto reach_node = [&](NodeId id) {
    if (id == kNone || node_seen[id] != 0) return;
    node_seen[id] = 1;
    pending.push_back(id);
  };
  const auto reach_value = [&](ValueId id) {
    if (value_seen[id] != 0) return;
    value_seen[id] = 1;
    if (upstream) {
      reach_node(graph.values[id].producer);
    } else {
      for (const NodeId consumer : graph.values[id].consumers) reach_node(consumer);
    }
  };

  reach_node(start);
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    for (const Port& port : upstream ? graph.nodes[id].inputs : graph.nodes[id].outputs) {
      for (const ValueId value : port.values) reach_value(value);
    }
    for (const NodeId neighbour : controls[id]) reach_node(neighbour);
  }
  return {indexes_of(node_seen), indexes_of(value_seen)};
}

}  // namespace netloupe
