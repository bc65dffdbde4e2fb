// Measures the room that each node takes with its label and its self-loops.
// Guarantees: route.cpp draws nothing of a node's outside its footprint.
// Cost: linear.
#include <algorithm>

#include "layout/phases.h"

namespace netloupe::layout {

Footprints measure_items(const BoxGraph& graph, const Dag& dag, const Grid& grid,
                         const Spacing& spacing) {
  Footprints footprints(grid.items.size());
  for (uint32_t box = 0; box < count(graph.boxes); ++box) {
    Footprint& footprint = footprints[box];
    footprint.left = footprint.right = graph.boxes[box].width / 2;
    footprint.height = graph.boxes[box].height;
    if (!dag.loops[box].empty()) footprint.right += loop_reach(count(dag.loops[box]), spacing);
    for (const uint32_t edge : dag.loops[box]) {
      if (!dag.labelled_loops[edge]) continue;
      footprint.right += spacing.label_gap + graph.edges[edge].label.width;
      footprint.height = std::max(footprint.height, graph.edges[edge].label.height);
    }
  }

  for (const Trunk& trunk : dag.trunks) {
    Footprint& footprint = footprints[trunk.from];
    if (trunk.label_edge != kNone) {
      const Size& label = graph.edges[trunk.label_edge].label;
      footprint.label = {label.width + spacing.label_gap, label.height + spacing.label_gap};
    }
    // An edge that runs upwards has its arrowhead where others have their label.
    if (trunk.reversed) footprint.label.height = std::max(footprint.label.height, spacing.arrow);
    // A trunk may leave off centre for as long as its label stays under the box.
    footprint.exits = std::clamp(footprint.left - footprint.label.width, 0.0,
                                 port_reach(footprint.left, spacing));
  }
  return footprints;
}

}  // namespace netloupe::layout
