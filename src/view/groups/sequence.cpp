#include "view/groups/sequence.h"

#include <algorithm>
#include <numeric>

#include "sort/sort.h"

namespace netloupe::view {
namespace {

// The nodes of the graph that is sorted, which may be boxes of the simplified one.
using Nodes = std::vector<NodeId>;

constexpr uint32_t kUsersOfAHub = 8;

// Over all stored edges, so that the order also holds for a box that is opened.
std::vector<Nodes> predecessors_of(const Graph& graph,
                                   const simplify::SimplifiedGraph* simplified) {
  const auto step_of = [&](NodeId node) {
    return simplified ? simplified->box_of_node[node] : node;
  };
  std::vector<Nodes> predecessors(simplified ? simplified->boxes.size() : graph.nodes.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const uint32_t step = step_of(id);
    const auto add_edge = [&](NodeId from) {
      if (from != kNone && step_of(from) != step) predecessors[step].push_back(step_of(from));
    };
    for (const NodeId before : graph.nodes[id].control_inputs) add_edge(before);
    for (const Port& port : graph.nodes[id].inputs) {
      for (const ValueId value : port.values) add_edge(graph.values[value].producer);
    }
  }
  return predecessors;
}

// Each root after all that it needs. An edge that closes a cycle is passed over.
Nodes post_order(const std::vector<Nodes>& predecessors, const Nodes& roots) {
  Nodes order;
  Nodes stack;
  std::vector<uint32_t> next_predecessor(predecessors.size(), kNone);
  const auto visit = [&](NodeId id) {
    if (next_predecessor[id] != kNone) return;
    next_predecessor[id] = 0;
    stack.push_back(id);
  };
  for (const NodeId root : roots) {
    for (visit(root); !stack.empty();) {
      const NodeId id = stack.back();
      if (next_predecessor[id] < predecessors[id].size()) {
        visit(predecessors[id][next_predecessor[id]++]);
      } else {
        order.push_back(id);
        stack.pop_back();
      }
    }
  }
  return order;
}

// Stable, and one instantiation serves every use here.
void sort_by(Nodes& nodes, const std::vector<uint32_t>& key) {
  if (nodes.size() < 2) return;
  std::vector<uint64_t> keyed(nodes.size());
  for (size_t index = 0; index < nodes.size(); ++index) {
    keyed[index] = uint64_t{key[nodes[index]]} << 32 | index;
  }
  merge_sort(keyed);
  const Nodes unsorted = nodes;
  for (size_t index = 0; index < nodes.size(); ++index) {
    nodes[index] = unsorted[static_cast<uint32_t>(keyed[index])];
  }
}

Nodes hubs_by(const std::vector<uint32_t>& users, const std::vector<uint32_t>& depth) {
  Nodes hubs;
  for (NodeId id = 0; id < users.size(); ++id) {
    if (users[id] >= kUsersOfAHub) hubs.push_back(id);
  }
  sort_by(hubs, depth);
  return hubs;
}

// Only edges that are drawn make a hub. It may yet take a shape from deep in the first block, for
// which its sources should not wait.
Nodes hubs_and_sources(const Graph& graph, const simplify::SimplifiedGraph& simplified,
                       const std::vector<uint32_t>& depth) {
  const auto each_source = [&](const simplify::Box& box, const auto& visit) {
    for (const simplify::Input& input : box.inputs) {
      const NodeId producer = graph.values[input.value].producer;
      if (producer != kNone) visit(simplified.box_of_node[producer]);
    }
  };
  std::vector<uint32_t> users(simplified.boxes.size());
  for (const simplify::Box& box : simplified.boxes)
    each_source(box, [&](uint32_t source) { ++users[source]; });
  const Nodes hubs = hubs_by(users, depth);
  Nodes roots;
  for (const uint32_t hub : hubs)
    each_source(simplified.boxes[hub], [&](uint32_t source) { roots.push_back(source); });
  sort_by(roots, depth);
  roots.insert(roots.end(), hubs.begin(), hubs.end());
  return roots;
}

// Moves what the deepest node doesn't need up to just after the last node that it reads.
void pull_up_side_outputs(Nodes& order, const std::vector<Nodes>& predecessors, NodeId deepest) {
  std::vector<uint32_t> place(order.size());
  bool is_aside = false;
  for (uint32_t position = 0; position < order.size(); ++position) {
    const NodeId id = order[position];
    uint32_t last = 0;
    for (const NodeId before : predecessors[id]) last = std::max(last, place[before]);
    place[id] = is_aside && !predecessors[id].empty() ? last | 1 : 2 * position;
    is_aside |= id == deepest;
  }
  sort_by(order, place);
}

std::vector<uint32_t> cuts_of(const Nodes& order, const std::vector<Nodes>& predecessors) {
  std::vector<uint32_t> last_use(order.size());
  for (uint32_t position = 0; position < order.size(); ++position) {
    for (const NodeId before : predecessors[order[position]]) last_use[before] = position;
  }
  std::vector<uint32_t> cut(order.size() + 1);
  for (uint32_t position = 0; position < order.size(); ++position) {
    const uint32_t last = last_use[order[position]];
    if (last <= position) continue;
    ++cut[position + 1];
    --cut[last + 1];
  }
  std::partial_sum(cut.begin(), cut.end(), cut.begin());
  return cut;
}

}  // namespace

std::vector<ValueId> Step::weights(const Graph& graph) const {
  std::vector<ValueId> ids;
  if (box) {
    for (const simplify::Weight& weight : box->weights) {
      ids.push_back(weight.stored);
      if (weight.operand != weight.stored) ids.push_back(weight.operand);
    }
    return ids;
  }
  for (const Port& port : graph.nodes[main].inputs) {
    for (const ValueId id : port.values) {
      if (graph.values[id].constant) ids.push_back(id);
    }
  }
  return ids;
}

Sequence sequence_of(const Graph& graph, const simplify::SimplifiedGraph* simplified) {
  std::vector<Nodes> predecessors = predecessors_of(graph, simplified);
  Nodes all(predecessors.size());
  std::iota(all.begin(), all.end(), 0);

  std::vector<uint32_t> depth(all.size());
  std::vector<uint32_t> users(all.size());
  for (const NodeId id : post_order(predecessors, all)) {
    for (const NodeId before : predecessors[id]) {
      depth[id] = std::max(depth[id], depth[before] + 1);
      ++users[before];
    }
  }
  std::vector<uint32_t> deepest_first(all.size());
  for (const NodeId id : all) deepest_first[id] = ~depth[id];
  for (Nodes& before : predecessors) sort_by(before, deepest_first);

  Nodes roots = simplified ? hubs_and_sources(graph, *simplified, depth) : hubs_by(users, depth);
  sort_by(all, deepest_first);
  for (const NodeId id : all) roots.push_back(id);

  Nodes order = post_order(predecessors, roots);
  if (!all.empty()) pull_up_side_outputs(order, predecessors, all.front());
  Sequence sequence{.cut = cuts_of(order, predecessors)};
  sequence.steps.reserve(order.size());
  for (const uint32_t id : order) {
    const simplify::Box* box = simplified ? &simplified->boxes[id] : nullptr;
    sequence.steps.push_back({box ? box->main : id, box});
  }
  return sequence;
}

}  // namespace netloupe::view
