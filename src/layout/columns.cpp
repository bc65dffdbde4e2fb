// Cuts trunks into segments and links, and joins what must be drawn straight into columns.
// Assumes: every arc points to a later layer.
// Guarantees: a trunk has at most one segment, however long it is (Eiglsperger, Siebenhaller and
// Kaufmann, 2005). The longest path of each part is one column, and so is each unbranched run.
// Cost: linear, but for a sort of each trunk's arcs.
#include "layout/phases.h"

namespace netloupe::layout {
namespace {

constexpr int32_t kBoxBulk = 4;

void add_links(const Dag& dag, const Layers& layers, Grid& grid) {
  std::vector<double> target_layers(dag.arcs.size());
  for (uint32_t arc = 0; arc < count(dag.arcs); ++arc) {
    target_layers[arc] = layers.of_node[dag.arcs[arc].to];
  }
  Indexes arcs = first_indexes(count(dag.arcs));
  grid.links.reserve(dag.arcs.size() + dag.trunks.size());
  for (uint32_t index = 0; index < count(dag.trunks); ++index) {
    const Trunk& trunk = dag.trunks[index];
    const auto own = std::span(arcs).subspan(trunk.first_arc, trunk.end_arc - trunk.first_arc);
    sort_by_key(own, target_layers);

    const uint32_t first_gap = layers.of_node[trunk.from];
    const uint32_t last_gap = layers.of_node[dag.arcs[own.back()].to] - 1;
    uint32_t upper = trunk.from;
    for (const uint32_t arc : own) {
      const uint32_t gap = layers.of_node[dag.arcs[arc].to] - 1;
      if (gap > first_gap && upper == trunk.from) {
        upper = count(grid.items);
        grid.items.push_back({first_gap + 1, last_gap});
        grid.links.push_back({trunk.from, upper, first_gap, index, kNone});
      }
      grid.links.push_back({upper, dag.arcs[arc].to, gap, index, dag.arcs[arc].edge});
    }
  }
}

// A link from the middle of a segment cannot continue the segment's column.
bool leaves_foot(const Grid& grid, const Link& link) {
  return grid.items[link.upper].bottom == link.gap;
}

// For each item, the best way on in one direction.
struct Ways {
  Indexes next;     // The neighbour on the path through the most nodes, or kNone.
  Indexes lengths;  // The nodes on that path.
  Indexes forks;    // The links that way, other than those to twigs.
};

// A twig is a tree that touches nothing else, such as an input or a few steps on a constant.
Ways find_ways(const Grid& grid, const Indexes& links, bool downwards) {
  Ways ways{Indexes(grid.items.size(), kNone), Indexes(grid.items.size()),
            Indexes(grid.items.size())};
  Indexes arrivals(grid.items.size());
  for (const Link& link : grid.links) ++arrivals[downwards ? link.lower : link.upper];

  for (uint32_t step = 0; step < count(links); ++step) {
    const Link& link = grid.links[links[downwards ? count(links) - 1 - step : step]];
    const uint32_t from = downwards ? link.upper : link.lower;
    const uint32_t to = downwards ? link.lower : link.upper;
    const bool is_twig = ways.forks[to] == 0 && arrivals[to] == 1;
    if (!is_twig) ++ways.forks[from];
    const uint32_t length = ways.lengths[to] + (to < grid.node_count ? 1 : 0);
    if (!leaves_foot(grid, link) || (ways.next[from] != kNone && length <= ways.lengths[from]))
      continue;
    ways.lengths[from] = length;
    ways.next[from] = to;
  }
  return ways;
}

// The first node of the longest path in each part.
Indexes find_main_heads(const Grid& grid, const Layers& layers, const Ways& down) {
  Indexes heads(layers.part_count(), kNone);
  for (uint32_t node = 0; node < grid.node_count; ++node) {
    uint32_t& head = heads[layers.part_of_layer[layers.of_node[node]]];
    if (head == kNone || down.lengths[node] > down.lengths[head]) head = node;
  }
  return heads;
}

// `below` may lead into a column that is already there; the new one ends above it.
void add_column(uint32_t head, uint32_t first_node, const Indexes& below, Grid& grid) {
  if (grid.items[head].column != kNone) return;
  Column column{grid.items[head].top, 0, first_node, 1};
  for (uint32_t item = head; item != kNone && grid.items[item].column == kNone;
       item = below[item]) {
    grid.items[item].column = count(grid.columns);
    if (item < grid.node_count) column.bulk = kBoxBulk;
    column.bottom = grid.items[item].bottom;
  }
  grid.columns.push_back(column);
}

}  // namespace

Grid form_columns(const Dag& dag, const Layers& layers) {
  Grid grid;
  grid.node_count = dag.node_count;
  grid.items.reserve(dag.node_count + dag.trunks.size());
  for (const uint32_t layer : layers.of_node) grid.items.push_back({layer, layer});
  add_links(dag, layers, grid);

  const Indexes links = Groups(layers.layer_count(), grid.links, &Link::gap).all();
  const Ways down = find_ways(grid, links, true);
  const Ways up = find_ways(grid, links, false);
  for (const uint32_t head : find_main_heads(grid, layers, down)) {
    add_column(head, head, down.next, grid);
  }

  Indexes below(grid.items.size(), kNone);
  Indexes first_nodes = first_indexes(count(grid.items));
  for (const Link& link : grid.links) {
    if (link.lower >= grid.node_count) first_nodes[link.lower] = link.upper;
    const bool is_mutual = down.next[link.upper] == link.lower && up.next[link.lower] == link.upper;
    if (is_mutual && down.forks[link.upper] <= 1 && up.forks[link.lower] <= 1) {
      below[link.upper] = link.lower;
    }
  }
  for (const uint32_t item : Groups(layers.layer_count(), grid.items, &Item::top).all()) {
    add_column(item, first_nodes[item], below, grid);
  }
  return grid;
}

}  // namespace netloupe::layout
