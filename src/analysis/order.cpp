#include "analysis/order.h"

#include <utility>

namespace netloupe {

std::vector<NodeId> topological_order(const Graph& graph, bool with_control_edges) {
  std::vector<uint32_t> waiting(graph.nodes.size());
  for (const Value& value : graph.values) {
    if (value.producer == kNone) continue;
    for (const NodeId consumer : value.consumers) ++waiting[consumer];
  }
  std::vector<std::vector<NodeId>> controlled(with_control_edges ? graph.nodes.size() : 0);
  for (NodeId id = 0; id < controlled.size(); ++id) {
    for (const NodeId earlier : graph.nodes[id].control_inputs) {
      controlled[earlier].push_back(id);
      ++waiting[id];
    }
  }
  std::vector<NodeId> order;
  order.reserve(graph.nodes.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (waiting[id] == 0) order.push_back(id);
  }
  // A node may list one value as several of its outputs.
  std::vector<uint8_t> is_ready(graph.values.size());
  for (size_t next = 0; next < order.size(); ++next) {
    for (const Port& port : graph.nodes[order[next]].outputs) {
      for (const ValueId id : port.values) {
        if (graph.values[id].producer != order[next] || std::exchange(is_ready[id], 1)) continue;
        for (const NodeId consumer : graph.values[id].consumers) {
          if (--waiting[consumer] == 0) order.push_back(consumer);
        }
      }
    }
    if (!with_control_edges) continue;
    for (const NodeId later : controlled[order[next]]) {
      if (--waiting[later] == 0) order.push_back(later);
    }
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (waiting[id] != 0) order.push_back(id);
  }
  return order;
}

}  // namespace netloupe
