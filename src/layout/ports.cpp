// Chooses where lines leave and enter each box.
// Guarantees: the lines on one side of a box meet it at separate points, in the order of their
// other ends, and a line between two boxes of one column stays vertical.
// Cost: a sort of each box's lines.
#include <algorithm>

#include "layout/phases.h"

namespace netloupe::layout {
namespace {

// The share of a box's width that lines may use, which keeps them off rounded corners.
constexpr double kUsableWidth = 0.7;

// Replaces the x that each line comes from by the nearest x at which it can meet the box.
void spread(std::span<uint32_t> lines, double center, double width, double line_gap,
            std::vector<double>& x) {
  if (lines.size() == 1) x[lines.front()] = center;
  if (lines.size() <= 1) return;
  sort_by_key(lines, x);
  uint32_t on_left = 0;
  while (on_left < count(lines) && x[lines[on_left]] < center) ++on_left;

  const double reach = width * kUsableWidth / 2;
  const uint32_t last = count(lines) - 1;
  const double step = std::min(line_gap, reach / std::max(on_left, last - std::min(on_left, last)));
  double least = center - reach;
  for (uint32_t index = 0; index <= last; ++index) {
    const double most = index < on_left ? center - ((on_left - index) * step)
                                        : center + reach - ((last - index) * step);
    x[lines[index]] = std::max(least, std::min(x[lines[index]], most));
    least = x[lines[index]] + step;
  }
}

// For each trunk, the x that it heads for: straight down if any link goes there, else their mean.
std::vector<double> trunk_headings(const Dag& dag, const Grid& grid, const Placement& placement) {
  std::vector<double> headings(dag.trunks.size());
  Indexes link_counts(dag.trunks.size());
  for (const Link& link : grid.links) {
    if (link.upper >= grid.node_count) continue;
    const uint32_t seen = ++link_counts[link.trunk];
    headings[link.trunk] += (placement.x[link.lower] - headings[link.trunk]) / seen;
  }
  for (const Link& link : grid.links) {
    if (link.upper < grid.node_count && placement.x[link.upper] == placement.x[link.lower]) {
      headings[link.trunk] = placement.x[link.upper];
    }
  }
  return headings;
}

}  // namespace

Ports assign_ports(const BoxGraph& graph, const Dag& dag, const Grid& grid,
                   const Placement& placement, const Spacing& spacing) {
  Indexes lines;
  const auto spread_all = [&](const Groups& lines_of_item, std::vector<double>& x) {
    for (uint32_t item = 0; item < count(grid.items); ++item) {
      const double width = item < count(graph.boxes) ? graph.boxes[item].width : 0;
      lines.assign(lines_of_item[item].begin(), lines_of_item[item].end());
      spread(lines, placement.x[item], width, spacing.line_gap, x);
    }
  };

  Ports ports{.exit_of_trunk = trunk_headings(dag, grid, placement), .entry_of_link = {}};
  spread_all(Groups(count(grid.items), dag.trunks, &Trunk::from), ports.exit_of_trunk);

  ports.entry_of_link.reserve(grid.links.size());
  for (const Link& link : grid.links) {
    ports.entry_of_link.push_back(link.upper < grid.node_count ? ports.exit_of_trunk[link.trunk]
                                                               : placement.x[link.upper]);
  }
  spread_all(Groups(count(grid.items), grid.links, &Link::lower), ports.entry_of_link);
  return ports;
}

}  // namespace netloupe::layout
