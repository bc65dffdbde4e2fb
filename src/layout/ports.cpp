// Chooses where lines leave and enter each box.
// Guarantees: the lines on one side of a box meet it in the order of their other ends, at separate
// points unless their arrowheads would overlap, and a line between two boxes of one column stays
// vertical. Cost: a sort of each box's lines.
#include <algorithm>
#include <cmath>

#include "layout/phases.h"

namespace netloupe::layout {
namespace {

// Replaces the x that each line comes from by the nearest x at which it can meet the box.
void spread(std::span<uint32_t> lines, double center, double reach, double line_gap,
            std::vector<double>& x) {
  if (lines.empty()) return;
  sort_by_key(lines, x);
  uint32_t on_left = 0;
  while (on_left < count(lines) && x[lines[on_left]] < center) ++on_left;

  const uint32_t last = count(lines) - 1;
  const double step =
      std::min(line_gap, reach / std::max({1U, on_left, last - std::min(on_left, last)}));
  double least = center - reach;
  for (uint32_t index = 0; index <= last; ++index) {
    const double most = index < on_left ? center - ((on_left - index) * step)
                                        : center + reach - ((last - index) * step);
    x[lines[index]] = std::max(least, std::min(x[lines[index]], most));
    least = x[lines[index]] + step;
  }
}

// Where arrowheads would overlap, the lines from the left share one, and so do those from the
// right. If even three don't fit, all lines share one.
void spread_arrows(std::span<uint32_t> lines, double center, double reach, const Spacing& spacing,
                   std::vector<double>& x) {
  spread(lines, center, reach, spacing.line_gap, x);
  const auto overlap = [&](uint32_t left, uint32_t right) {
    return x[right] - x[left] < spacing.arrow;
  };
  if (std::ranges::adjacent_find(lines, overlap) == lines.end()) return;
  const double aside = reach < spacing.arrow + 1 ? 0 : std::min(reach, 2 * spacing.line_gap);
  for (const uint32_t line : lines) {
    if (x[line] != center) x[line] = x[line] < center ? center - aside : center + aside;
  }
}

// For each trunk, the x that it heads for: where its links go, or straight down if they go both
// ways.
std::vector<double> trunk_headings(const Dag& dag, const Grid& grid, const Placement& placement) {
  std::vector<double> leftmost(dag.trunks.size(), INFINITY);
  std::vector<double> rightmost(dag.trunks.size(), -INFINITY);
  for (const Link& link : grid.links) {
    if (link.upper >= grid.node_count) continue;
    leftmost[link.trunk] = std::min(leftmost[link.trunk], placement.x[link.lower]);
    rightmost[link.trunk] = std::max(rightmost[link.trunk], placement.x[link.lower]);
  }
  std::vector<double> headings(dag.trunks.size());
  for (uint32_t trunk = 0; trunk < count(headings); ++trunk) {
    headings[trunk] =
        std::clamp(placement.x[dag.trunks[trunk].from], leftmost[trunk], rightmost[trunk]);
  }
  return headings;
}

}  // namespace

Ports assign_ports(const Dag& dag, const Grid& grid, const Footprints& footprints,
                   const Placement& placement, const Spacing& spacing) {
  Ports ports{.exit_of_trunk = trunk_headings(dag, grid, placement)};
  Indexes lines;
  const Groups leaving(grid.node_count, dag.trunks, &Trunk::from);
  for (uint32_t node = 0; node < grid.node_count; ++node) {
    lines.assign(leaving[node].begin(), leaving[node].end());
    spread(lines, placement.x[node], footprints[node].exits, spacing.line_gap, ports.exit_of_trunk);
  }

  ports.entry_of_link.reserve(grid.links.size());
  for (const Link& link : grid.links) {
    ports.entry_of_link.push_back(link.upper < grid.node_count ? ports.exit_of_trunk[link.trunk]
                                                               : placement.x[link.upper]);
  }
  const Groups entering(count(grid.items), grid.links, &Link::lower);
  for (uint32_t item = 0; item < count(grid.items); ++item) {
    lines.assign(entering[item].begin(), entering[item].end());
    const double reach = port_reach(footprints[item].left, spacing);
    spread_arrows(lines, placement.x[item], reach, spacing, ports.entry_of_link);
  }
  return ports;
}

}  // namespace netloupe::layout
