#include "layout/layout.h"

#include <utility>

#include "layout/phases.h"

namespace netloupe::layout {
namespace {

struct Places {
  Grid grid;
  Placement placement;
  Ports ports;
};

// A function of its own, so that what the lines don't need is freed before they are drawn.
Places place(const BoxGraph& graph, const Dag& dag, const Spacing& spacing) {
  const Layers layers = assign_layers(dag);
  Grid grid = form_columns(dag, layers);
  const Ordering ordering = reduce_crossings(grid, layers);
  const Footprints footprints = measure_items(graph, dag, grid, spacing);
  const Centers centers = place_columns(grid, layers, ordering, footprints, spacing);
  Placement placement = stack_layers(grid, layers, centers, footprints, spacing);
  Ports ports = assign_ports(dag, grid, footprints, placement, spacing);
  return {std::move(grid), std::move(placement), std::move(ports)};
}

}  // namespace

Drawing lay_out(const BoxGraph& graph, const Spacing& spacing) {
  const Dag dag = break_cycles(graph);
  const auto [grid, placement, ports] = place(graph, dag, spacing);
  return route_edges(graph, dag, grid, placement, ports, spacing);
}

}  // namespace netloupe::layout
