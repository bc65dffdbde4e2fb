#include "analysis/order.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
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

std::vector<NodeId> execution_order(const Graph& graph) {
  const auto is_read_later = [](const Value& value) {
    return value.producer == kNone || value.consumers.empty() ||
           value.producer < value.consumers[0];
  };
  if (std::ranges::all_of(graph.values, is_read_later)) {
    std::vector<NodeId> order(graph.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

  std::vector<uint32_t> waiting(graph.nodes.size());
  std::vector<std::vector<NodeId>> followers(graph.nodes.size());
  for (const Value& value : graph.values) {
    if (value.producer == kNone) continue;
    for (const NodeId consumer : value.consumers) {
      ++waiting[consumer];
      followers[value.producer].push_back(consumer);
    }
  }
  std::priority_queue<NodeId, std::vector<NodeId>, std::greater<>> ready;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (waiting[id] == 0) ready.push(id);
  }
  std::vector<NodeId> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const NodeId follower : followers[order.back()]) {
      if (--waiting[follower] == 0) ready.push(follower);
    }
  }
  // Those in or behind a cycle.
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (waiting[id] != 0) order.push_back(id);
  }
  return order;
}

}  // namespace netloupe
