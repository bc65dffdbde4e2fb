// Gives each node a layer.
// Assumes: the arcs form no cycle.
// Guarantees: every arc points to a later layer. Trunks are short, each counted once however many
// arcs it has, so an input sits just above its first use and an output just below its producer.
// Cost: two passes in topological order, then the bounded network simplex of network_simplex.h.
#include <algorithm>

#include "layout/network_simplex.h"
#include "layout/phases.h"

namespace netloupe::layout {
namespace {

// The arcs into a join are the first to stretch, so parallel branches start side by side.
constexpr int32_t kArcWeight = 10;
constexpr int32_t kJoinWeight = 9;
// The arcs of a trunk that passes more layers than this count as one line, which leaves what the
// trunk feeds near its use. Their own weight only settles ties.
constexpr int64_t kLongTrunk = 16;
constexpr int32_t kBranchWeight = 1;

Indexes topological_order(const Dag& dag, const Groups& leaving) {
  Indexes waiting(dag.node_count);
  for (const Arc& arc : dag.arcs) ++waiting[arc.to];
  Indexes order;
  order.reserve(dag.node_count);
  for (uint32_t node = 0; node < dag.node_count; ++node) {
    if (waiting[node] == 0) order.push_back(node);
  }
  for (uint32_t next = 0; next < count(order); ++next) {
    for (const uint32_t arc : leaving[order[next]]) {
      if (--waiting[dag.arcs[arc].to] == 0) order.push_back(dag.arcs[arc].to);
    }
  }
  return order;
}

// Sinks as early as they can be, and all other nodes as late as they can be.
Positions first_guess(const Dag& dag, const Groups& leaving, const Indexes& order) {
  Positions ranks(dag.node_count);
  for (const uint32_t node : order) {
    for (const uint32_t arc : leaving[node]) {
      ranks[dag.arcs[arc].to] = std::max(ranks[dag.arcs[arc].to], ranks[node] + 1);
    }
  }
  for (uint32_t index = dag.node_count; index-- > 0;) {
    const uint32_t node = order[index];
    if (leaving[node].empty()) continue;
    ranks[node] = INT64_MAX;
    for (const uint32_t arc : leaving[node]) {
      ranks[node] = std::min(ranks[node], ranks[dag.arcs[arc].to] - 1);
    }
  }
  return ranks;
}

// By node, its inputs other than twigs, which follow it wherever it goes (see columns.cpp).
Indexes count_inputs(const Dag& dag, const Groups& leaving, const Indexes& order) {
  Indexes inputs(dag.node_count);
  for (const uint32_t node : order) {
    if (inputs[node] == 0 && leaving[node].size() == 1) continue;
    for (const uint32_t arc : leaving[node]) ++inputs[dag.arcs[arc].to];
  }
  return inputs;
}

// A long trunk adds a rank for its foot, which stays level with its lowest target.
std::vector<Constraint> make_constraints(const Dag& dag, const Indexes& inputs, Positions& ranks) {
  std::vector<Constraint> constraints;
  constraints.reserve(2 * dag.arcs.size() + dag.trunks.size());
  for (const Trunk& trunk : dag.trunks) {
    const auto arcs = std::span(dag.arcs).subspan(trunk.first_arc, trunk.end_arc - trunk.first_arc);
    int64_t lowest = 0;
    for (const Arc& arc : arcs) lowest = std::max(lowest, ranks[arc.to]);
    if (arcs.size() == 1 || lowest - ranks[trunk.from] <= kLongTrunk) {
      for (const Arc& arc : arcs) {
        constraints.push_back(
            {arc.from, arc.to, 1, inputs[arc.to] > 1 ? kJoinWeight : kArcWeight, true});
      }
      continue;
    }
    const uint32_t foot = count(ranks);
    ranks.push_back(lowest);
    constraints.push_back({trunk.from, foot, 0, kJoinWeight - kBranchWeight, true});
    for (const Arc& arc : arcs) {
      constraints.push_back({arc.from, arc.to, 1, kBranchWeight, true});
      constraints.push_back({arc.to, foot, 0, 0, true});
    }
  }
  return constraints;
}

Layers separate_parts(const Dag& dag, const Positions& ranks) {
  Sets connected(dag.node_count);
  for (const Arc& arc : dag.arcs) connected.join(arc.from, arc.to);

  Indexes part_of_node(dag.node_count, kNone);
  Positions least;
  Positions most;
  for (uint32_t node = 0; node < dag.node_count; ++node) {
    uint32_t& part = part_of_node[connected.find(node)];
    if (part == kNone) {
      part = count(least);
      least.push_back(ranks[node]);
      most.push_back(ranks[node]);
    }
    part_of_node[node] = part;
    least[part] = std::min(least[part], ranks[node]);
    most[part] = std::max(most[part], ranks[node]);
  }

  Layers layers{.of_node = Indexes(dag.node_count), .part_starts = {0}, .part_of_layer = {}};
  for (uint32_t part = 0; part < count(least); ++part) {
    const auto depth = static_cast<uint32_t>(most[part] - least[part] + 1);
    layers.part_starts.push_back(layers.part_starts.back() + depth);
    layers.part_of_layer.resize(layers.part_starts.back(), part);
  }
  for (uint32_t node = 0; node < dag.node_count; ++node) {
    const uint32_t part = part_of_node[node];
    layers.of_node[node] =
        layers.part_starts[part] + static_cast<uint32_t>(ranks[node] - least[part]);
  }
  return layers;
}

}  // namespace

Layers assign_layers(const Dag& dag) {
  const Groups leaving(dag.node_count, dag.arcs, &Arc::from);
  const Indexes order = topological_order(dag, leaving);
  Positions ranks = first_guess(dag, leaving, order);
  const std::vector<Constraint> constraints =
      make_constraints(dag, count_inputs(dag, leaving, order), ranks);
  network_simplex(constraints, ranks);
  return separate_parts(dag, ranks);
}

}  // namespace netloupe::layout
