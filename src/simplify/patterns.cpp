#include "simplify/patterns.h"

#include <algorithm>
#include <ranges>

#include "ops/resolved.h"

namespace netloupe::simplify {
namespace {

// Bounds the work for one pattern, whatever hangs on its values.
constexpr size_t kMostNodesVisited = 256;

// Whether nothing outside uses a result of the pattern but the last.
//
// A pattern with one input may lend its values' shapes to anyone, since no path can lead back into
// it. One with several inputs could be re-entered, so such shape arithmetic has to end within it,
// and becomes a part of it.
bool is_closed(const Dataflow& flow, Pattern& pattern) {
  const Graph& graph = flow.graph();
  const bool owns_shapes = pattern.inputs.size() > 1;
  std::vector<NodeId> visited = pattern.nodes;
  bool closed = true;
  for (size_t next = 0; next < visited.size() && closed; ++next) {
    if (visited[next] == pattern.last) continue;
    for_each_value(graph.nodes[visited[next]].outputs, [&](ValueId result) {
      closed &= !flow.is_graph_output(result);
      for (const NodeId user : graph.values[result].consumers) {
        if (!closed) return;
        if (flow.kind(user) == NodeKind::kShape && !owns_shapes) continue;
        if (std::ranges::contains(visited, user)) continue;
        closed = flow.kind(user) != NodeKind::kLayer && visited.size() < kMostNodesVisited;
        visited.push_back(user);
      }
    });
  }
  if (closed) pattern.nodes = std::move(visited);
  return closed;
}

// Whether the pattern's nodes are the only layers to use what computes its input.
bool owns_input(const Dataflow& flow, const Pattern& pattern) {
  const NodeId producer = flow.source_layer(pattern.inputs.front());
  if (producer == kNone || pattern.inputs.size() > 1) return false;
  Pattern longer{.nodes = pattern.nodes, .last = pattern.last};
  longer.nodes.push_back(producer);
  return is_closed(flow, longer);
}

bool accept(const Dataflow& flow, std::optional<Pattern> pattern, Patterns& patterns) {
  if (!pattern || !is_closed(flow, *pattern)) return false;
  if (std::ranges::any_of(pattern->nodes, [&](NodeId node) { return patterns.of(node); })) {
    return false;
  }
  for (const NodeId node : pattern->nodes) {
    patterns.index_of_node[node] = static_cast<uint32_t>(patterns.found.size());
  }
  pattern->owns_input = owns_input(flow, *pattern);
  patterns.found.push_back(std::move(*pattern));
  return true;
}

}  // namespace

bool is_plain_layer(const Dataflow& flow, NodeId node) {
  return node != kNone && flow.kind(node) == NodeKind::kLayer && flow.can_merge(node) &&
         flow.first_result(node) != kNone && !flow.op(node).has(ops::Param::kResidual) &&
         ops::fused_activations(flow.graph().nodes[node], flow.op(node)).empty();
}

Patterns find_patterns(const Dataflow& flow) {
  Patterns patterns{.index_of_node = std::vector<uint32_t>(flow.order().size(), kNone)};
  // From the end, so that a pattern is found before a smaller one within it.
  for (const NodeId node : std::views::reverse(flow.order())) {
    if (flow.kind(node) != NodeKind::kLayer || patterns.of(node)) continue;
    if (flow.op(node).op != ops::Op::kSoftmax) {
      accept(flow, match_rules(flow, node), patterns);
    } else if (!accept(flow, match_attention(flow, node, true), patterns)) {
      accept(flow, match_attention(flow, node, false), patterns);
    }
  }
  return patterns;
}

}  // namespace netloupe::simplify
