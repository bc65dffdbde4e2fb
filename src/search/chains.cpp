#include "search/chains.h"

#include <algorithm>

namespace netloupe::search {
namespace {

// A node is two stages of a path: its operator, and then its fused activations.
uint32_t operator_stage(NodeId node) { return 2 * node; }
uint32_t fused_stage(NodeId node) { return 2 * node + 1; }

struct StageEdge {
  uint32_t from, to;
};

using StageSet = std::vector<bool>;

std::vector<StageEdge> stage_edges(const Graph& graph) {
  std::vector<StageEdge> edges;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    edges.push_back({operator_stage(node), fused_stage(node)});
    for (const ValueId value : graph.nodes[node].operands()) {
      const NodeId producer = value == kNone ? kNone : graph.values[value].producer;
      if (producer == kNone) continue;
      // The picture joins the two boxes, whether or not the first has an activation.
      edges.push_back({operator_stage(producer), operator_stage(node)});
      edges.push_back({fused_stage(producer), operator_stage(node)});
    }
  }
  return edges;
}

bool is_step(const std::vector<Word>& step, const Entry& entry, Field stage) {
  return std::ranges::all_of(step, [&](const Word& word) {
    if (word.text == "*") return stage == kOperator;
    if (word.field && word.field != kOperator) return stage == kOperator && word.matches(entry);
    const bool is_named = stage == kOperator && !word.field && entry.terms(kName) == word.term;
    return is_named || word.is_in(entry.terms(stage));
  });
}

}  // namespace

Chains find_chains(const Graph& graph, std::span<const Entry> entries,
                   const std::vector<std::vector<Word>>& steps) {
  const std::vector<StageEdge> edges = stage_edges(graph);
  const size_t stage_count = 2 * graph.nodes.size();

  // Forwards: the stages at which the chain so far can end.
  std::vector<StageSet> reached;
  for (const std::vector<Word>& step : steps) {
    StageSet stages(stage_count, reached.empty());
    if (!reached.empty()) {
      for (const auto [from, to] : edges) stages[to] = stages[to] || reached.back()[from];
    }
    for (uint32_t stage = 0; stage < stage_count; ++stage) {
      const Field field = stage == operator_stage(stage / 2) ? kOperator : kFused;
      stages[stage] = stages[stage] && is_step(step, entries[stage / 2], field);
    }
    reached.push_back(std::move(stages));
  }

  // Backwards: those of them from which the rest of it follows.
  for (size_t step = steps.size() - 1; step > 0; --step) {
    StageSet kept(stage_count);
    for (const auto [from, to] : edges) {
      if (reached[step - 1][from] && reached[step][to]) kept[from] = true;
    }
    reached[step - 1] = std::move(kept);
  }

  Chains chains;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    const auto has_node = [node](const StageSet& stages) {
      return stages[operator_stage(node)] || stages[fused_stage(node)];
    };
    if (has_node(reached.front())) chains.starts.push_back(node);
    if (std::ranges::any_of(reached, has_node)) chains.members.push_back(node);
  }
  return chains;
}

}  // namespace netloupe::search
