// Turns the graph into an acyclic one whose arcs are bundled into trunks.
// Assumes: edges name existing boxes.
// Guarantees: only edges that close a cycle are reversed; a node has at most one label, and a node
// with a label has one trunk.
// Cost: one depth-first search, and a sort of each box's edges.
#include <algorithm>

#include "layout/phases.h"

namespace netloupe::layout {
namespace {

// The edges that lead back to a box on the search's own path.
std::vector<bool> find_back_edges(const BoxGraph& graph, const Groups& leaving) {
  enum class Visit : uint8_t { kNotYet, kOnPath, kDone };
  const uint32_t box_count = count(graph.boxes);
  std::vector<Visit> visits(box_count, Visit::kNotYet);
  std::vector<bool> back(graph.edges.size());
  std::vector<bool> has_input(box_count);
  for (const Edge& edge : graph.edges) has_input[edge.to] = true;

  Indexes edges_done(box_count);
  Indexes path;
  // Starting from the inputs breaks each cycle where the data enters it.
  for (const bool inputs_only : {true, false}) {
    for (uint32_t start = 0; start < box_count; ++start) {
      if (visits[start] != Visit::kNotYet || (inputs_only && has_input[start])) continue;
      path.push_back(start);
      while (!path.empty()) {
        const uint32_t box = path.back();
        visits[box] = Visit::kOnPath;
        if (edges_done[box] == leaving[box].size()) {
          visits[box] = Visit::kDone;
          path.pop_back();
          continue;
        }
        const uint32_t edge = leaving[box][edges_done[box]++];
        const uint32_t target = graph.edges[edge].to;
        if (visits[target] == Visit::kOnPath) back[edge] = true;
        if (visits[target] == Visit::kNotYet) path.push_back(target);
      }
    }
  }
  return back;
}

class Bundler {
 public:
  explicit Bundler(const BoxGraph& graph) : graph_(graph) {}

  Dag bundle() {
    const Groups leaving(count(graph_.boxes), graph_.edges, &Edge::from);
    back_ = find_back_edges(graph_, leaving);
    loop_box_.assign(graph_.edges.size(), kNone);
    dag_.node_count = count(graph_.boxes);
    dag_.labelled_loops.resize(graph_.edges.size());
    dag_.arcs.reserve(graph_.edges.size());
    dag_.trunks.reserve(graph_.boxes.size());

    std::vector<double> trunk_of_edge(graph_.edges.size());
    for (uint32_t edge = 0; edge < count(graph_.edges); ++edge) {
      trunk_of_edge[edge] = graph_.edges[edge].trunk;
    }
    Indexes edges;
    for (uint32_t box = 0; box < count(graph_.boxes); ++box) {
      edges.assign(leaving[box].begin(), leaving[box].end());
      sort_by_key(edges, trunk_of_edge);
      for (uint32_t first = 0; first < count(edges);) {
        const uint32_t trunk = graph_.edges[edges[first]].trunk;
        uint32_t end = first + 1;
        while (trunk != kNone && end < count(edges) && trunk_of_edge[edges[end]] == trunk) ++end;
        add_trunk(box, std::span(edges).subspan(first, end - first));
        first = end;
      }
    }
    dag_.loops = Groups(count(graph_.boxes), loop_box_);
    add_waypoints();
    return std::move(dag_);
  }

 private:
  void add_trunk(uint32_t box, std::span<const uint32_t> edges) {
    const auto labelled = std::find_if(edges.begin(), edges.end(), [this](uint32_t edge) {
      return graph_.edges[edge].label.width > 0 && graph_.edges[edge].label.height > 0;
    });
    uint32_t label_edge = labelled == edges.end() ? kNone : *labelled;

    const uint32_t first_arc = count(dag_.arcs);
    for (const uint32_t edge : edges) {
      if (!back_[edge]) dag_.arcs.push_back({box, graph_.edges[edge].to, edge});
    }
    if (count(dag_.arcs) > first_arc) {
      dag_.trunks.push_back({box, first_arc, count(dag_.arcs), label_edge, false});
      label_edge = kNone;
    }

    for (const uint32_t edge : edges) {
      if (!back_[edge]) continue;
      const uint32_t target = graph_.edges[edge].to;
      if (target == box) {
        loop_box_[edge] = box;
        dag_.labelled_loops[edge] = edge == label_edge;
        continue;
      }
      const uint32_t arc = count(dag_.arcs);
      dag_.arcs.push_back({target, box, edge});
      dag_.trunks.push_back({target, arc, arc + 1, edge == label_edge ? edge : kNone, true});
    }
  }

  // Where several trunks leave one box there is no room for labels between them, so each labelled
  // trunk first fans out to a waypoint.
  void add_waypoints() {
    Indexes trunk_counts(dag_.node_count);
    for (const Trunk& trunk : dag_.trunks) ++trunk_counts[trunk.from];

    std::vector<Trunk> trunks;
    trunks.reserve(dag_.trunks.size());
    for (Trunk trunk : dag_.trunks) {
      if (trunk.label_edge != kNone && trunk_counts[trunk.from] > 1) {
        const uint32_t waypoint = dag_.node_count++;
        const uint32_t lead = count(dag_.arcs);
        dag_.arcs.push_back({trunk.from, waypoint, kNone});
        trunks.push_back({trunk.from, lead, lead + 1, kNone, trunk.reversed});
        trunk.from = waypoint;
        for (uint32_t arc = trunk.first_arc; arc < trunk.end_arc; ++arc) {
          dag_.arcs[arc].from = waypoint;
        }
      }
      trunks.push_back(trunk);
    }
    dag_.trunks = std::move(trunks);
  }

  const BoxGraph& graph_;
  std::vector<bool> back_;
  Indexes loop_box_;
  Dag dag_;
};

}  // namespace

Dag break_cycles(const BoxGraph& graph) { return Bundler(graph).bundle(); }

}  // namespace netloupe::layout
