// The phases of the layout and what each hands to the next. layout.cpp calls them in this order.
#pragma once

#include <algorithm>

#include "layout/indexes.h"
#include "layout/layout.h"

namespace netloupe::layout {

// An edge, turned if need be so that it points down.
struct Arc {
  uint32_t from;
  uint32_t to;
  uint32_t edge;  // kNone if it leads to a waypoint.
};

// The arcs that leave a node as one line.
struct Trunk {
  uint32_t from;
  uint32_t first_arc;
  uint32_t end_arc;
  uint32_t label_edge;  // The edge whose label hangs below `from`, or kNone.
  bool reversed;        // A single edge that closes a cycle, and so is drawn upwards.
};

// Nodes are the boxes, followed by waypoints: sizeless nodes that give a label a place of its own.
// The trunk that leaves a waypoint comes straight after the one that leads to it.
struct Dag {
  uint32_t node_count = 0;
  std::vector<Arc> arcs;
  std::vector<Trunk> trunks;
  Groups loops;                      // By box, the edges from it to itself.
  std::vector<bool> labelled_loops;  // By edge: a loop that carries the label of its trunk.
};

Dag break_cycles(const BoxGraph& graph);

// Each connected part has a run of layers to itself, so later phases need not tell parts apart.
struct Layers {
  Indexes of_node;
  Indexes part_starts;  // The first layer of each part, and then the number of layers.
  Indexes part_of_layer;

  uint32_t layer_count() const { return part_starts.back(); }
  uint32_t part_count() const { return count(part_starts) - 1; }
};

Layers assign_layers(const Dag& dag);

// A node, or the segment of a trunk that passes any number of layers as one vertical line.
struct Item {
  uint32_t top;  // Layers, both included.
  uint32_t bottom;
  uint32_t column = kNone;
};

// A piece of a trunk between two items. Gap g lies between layers g and g + 1.
struct Link {
  uint32_t upper;
  uint32_t lower;
  uint32_t gap;
  uint32_t trunk;
  uint32_t edge;  // The edge that ends here, or kNone.
};

// Items that stand exactly below each other, one in every layer that the column spans.
struct Column {
  uint32_t top;
  uint32_t bottom;
  uint32_t first_node;  // Its first node, or the source of its first segment.
  int32_t bulk;         // Roughly how wide it is: 1 for a bare line.
};

struct Grid {
  uint32_t node_count = 0;
  std::vector<Item> items;  // The nodes, then the segments.
  std::vector<Link> links;  // By trunk. A link into a segment is followed by those out of it.
  // Column p is the main path of part p. The other columns follow.
  std::vector<Column> columns;
};

Grid form_columns(const Dag& dag, const Layers& layers);

// All columns from left to right. Only the order of columns that share a layer means anything.
struct Ordering {
  Indexes columns;
};

Ordering reduce_crossings(const Grid& grid, const Layers& layers);

// How far from the middle of a box lines may meet it, which keeps them off its rounded corners.
inline double port_reach(double half_width, const Spacing& spacing) {
  return std::max(half_width - spacing.corner, 0.0);
}

// The room that a node takes around its centre line.
struct Footprint {
  double left = 0;
  double right = 0;
  double height = 0;
  double exits = 0;  // How far from the centre line its trunks may leave.
  Size label = {};   // Below the node and right of its trunk, with its margins.
};

using Footprints = std::vector<Footprint>;  // By item. A segment takes no room.

// How far the nth self-loop of a box, counted from 1, stands out from its right side.
inline double loop_reach(uint32_t nth, const Spacing& spacing) {
  return spacing.arrow + (nth * spacing.line_gap);
}

Footprints measure_items(const BoxGraph& graph, const Dag& dag, const Grid& grid,
                         const Spacing& spacing);

struct Centers {
  std::vector<double> of_item;
};

Centers place_columns(const Grid& grid, const Layers& layers, const Ordering& ordering,
                      const Footprints& footprints, const Spacing& spacing);

// The heights of one layer and the gap below it. Lines are vertical except during the turn.
struct Band {
  double middle = 0;
  double turn_start = 0;
  double turn_end = 0;
};

struct Placement {
  Size size;
  std::vector<double> x;    // By item, its centre line.
  std::vector<Band> bands;  // By layer.
};

Placement stack_layers(const Grid& grid, const Layers& layers, const Centers& centers,
                       const Footprints& footprints, const Spacing& spacing);

// Where lines meet nodes, as x.
struct Ports {
  std::vector<double> exit_of_trunk;
  std::vector<double> entry_of_link;
};

Ports assign_ports(const Dag& dag, const Grid& grid, const Footprints& footprints,
                   const Placement& placement, const Spacing& spacing);

Drawing route_edges(const BoxGraph& graph, const Dag& dag, const Grid& grid,
                    const Placement& placement, const Ports& ports, const Spacing& spacing);

}  // namespace netloupe::layout
