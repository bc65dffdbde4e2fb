// Cuts trunks into segments and links, and joins what must be drawn straight into columns.
// Assumes: every arc points to a later layer.
// Guarantees: a trunk has at most two segments, however long it is (after Eiglsperger, Siebenhaller
// and Kaufmann, 2005). The longest path of each part is one column, and so is each run that has
// no branches but twigs.
// Cost: linear, but for a sort of each trunk's arcs.
#include "layout/phases.h"

namespace netloupe::layout {
namespace {

constexpr int32_t kBoxBulk = 4;

// A trunk that goes far must stand clear of all that it passes, so its near targets would be
// reached by a detour, out and back. They get a segment of their own when all other targets are
// far.
constexpr uint32_t kNear = 6;
constexpr uint32_t kFar = 3 * kNear;

// Adds links to the targets of `arcs`, which are sorted by layer, and a segment if they need one.
void add_branch(const Dag& dag, uint32_t trunk, std::span<const uint32_t> arcs, Grid& grid) {
  const uint32_t source = dag.trunks[trunk].from;
  const uint32_t first_gap = grid.items[source].top;
  uint32_t upper = source;
  for (const uint32_t arc : arcs) {
    const uint32_t gap = grid.items[dag.arcs[arc].to].top - 1;
    if (gap > first_gap && upper == source) {
      upper = count(grid.items);
      grid.items.push_back({first_gap + 1, grid.items[dag.arcs[arcs.back()].to].top - 1});
      grid.links.push_back({source, upper, first_gap, trunk, kNone});
    }
    grid.links.push_back({upper, dag.arcs[arc].to, gap, trunk, dag.arcs[arc].edge});
  }
}

void add_links(const Dag& dag, const Layers& layers, Grid& grid) {
  std::vector<double> spans;
  spans.reserve(dag.arcs.size());
  for (const Arc& arc : dag.arcs)
    spans.push_back(layers.of_node[arc.to] - layers.of_node[arc.from]);
  Indexes all_arcs = first_indexes(count(dag.arcs));
  grid.links.reserve(dag.arcs.size() + dag.trunks.size());
  for (uint32_t index = 0; index < count(dag.trunks); ++index) {
    const Trunk& trunk = dag.trunks[index];
    const auto arcs = std::span(all_arcs).subspan(trunk.first_arc, trunk.end_arc - trunk.first_arc);
    sort_by_key(arcs, spans);
    uint32_t near = 0;
    while (near + 1 < count(arcs) && spans[arcs[near]] <= kNear) ++near;
    if (spans[arcs[near]] <= kFar) near = 0;
    add_branch(dag, index, arcs.first(near), grid);
    add_branch(dag, index, arcs.subspan(near), grid);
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
