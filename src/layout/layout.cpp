#include "layout/layout.h"

#include "layout/phases.h"

namespace netloupe::layout {

Drawing lay_out(const BoxGraph& graph, const Spacing& spacing) {
  const Dag dag = break_cycles(graph);
  const Layers layers = assign_layers(dag);
  const Grid grid = form_columns(dag, layers);
  const Ordering ordering = reduce_crossings(grid, layers);
  const Footprints footprints = measure_items(graph, dag, grid, spacing);
  const Centers centers = place_columns(grid, layers, ordering, footprints, spacing);
  const Placement placement = stack_layers(grid, layers, centers, footprints, spacing);
  const Ports ports = assign_ports(dag, grid, footprints, placement, spacing);
  return route_edges(graph, dag, grid, placement, ports, spacing);
}

}  // namespace netloupe::layout
