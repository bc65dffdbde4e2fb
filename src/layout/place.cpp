// Gives each column its x.
// Assumes: the ordering lists every column.
// Guarantees: neighbours in a layer keep their order and their distance, and within that the links
// run as little sideways as they can (Gansner et al., 1993). A main path bends only at a fork
// or join, and only if that shortens several other lines.
// Cost: O(items log items) to find the neighbours, then the bounded network simplex of
// network_simplex.h.
#include <algorithm>
#include <cmath>
#include <set>

#include "layout/network_simplex.h"
#include "layout/phases.h"

namespace netloupe::layout {
namespace {

constexpr uint32_t kFewestLinksAtBend = 2;
// Bends make the whole layout about half as slow again.
constexpr uint32_t kMostNodesWithBends = 3000;
constexpr int32_t kLinkWeight = 8;
constexpr int32_t kMainPathWeight = 12;
// Draws each run of a main path towards its first. Else a path that always gains by bending one way
// would drift off sideways.
constexpr int32_t kDriftWeight = 1;

// The straight runs of the columns, each of which gets one x. They are numbered from left to right,
// so every minimum distance points from a lower number to a higher one.
struct Runs {
  Indexes of_item;
  std::vector<bool> is_main;
  Indexes first_of_same_column;
};

// By item, how many bends of its column lie above it.
Indexes count_bends(const Grid& grid, const Layers& layers) {
  Indexes above(grid.items.size());
  if (grid.node_count > kMostNodesWithBends) return above;
  Indexes leaving(grid.items.size());
  Indexes entering(grid.items.size());
  for (const Link& link : grid.links) {
    ++leaving[link.upper];
    ++entering[link.lower];
  }
  Indexes bends(grid.columns.size());  // By column, down to the layer that is reached.
  for (const uint32_t item : Groups(layers.layer_count(), grid.items, &Item::top).all()) {
    const uint32_t column = grid.items[item].column;
    const bool is_main = column < layers.part_count();
    if (is_main && entering[item] >= kFewestLinksAtBend) ++bends[column];
    above[item] = bends[column];
    if (is_main && leaving[item] >= kFewestLinksAtBend) ++bends[column];
  }
  return above;
}

Runs straight_runs(const Grid& grid, const Layers& layers, const Ordering& ordering) {
  Runs runs{count_bends(grid, layers)};
  Indexes bends(grid.columns.size());
  for (uint32_t item = 0; item < count(grid.items); ++item) {
    bends[grid.items[item].column] = std::max(bends[grid.items[item].column], runs.of_item[item]);
  }
  Indexes first_run(grid.columns.size());
  for (const uint32_t column : ordering.columns) {
    first_run[column] = count(runs.is_main);
    runs.is_main.resize(runs.is_main.size() + bends[column] + 1, column < layers.part_count());
    runs.first_of_same_column.resize(runs.is_main.size(), first_run[column]);
  }
  for (uint32_t item = 0; item < count(grid.items); ++item) {
    runs.of_item[item] += first_run[grid.items[item].column];
  }
  return runs;
}

// A rank is a column's place in the ordering.
class Separator {
 public:
  Separator(const Grid& grid, const Indexes& ranks, const Runs& runs, const Footprints& footprints,
            const Spacing& spacing)
      : grid_(grid),
        ranks_(ranks),
        runs_(runs),
        footprints_(footprints),
        spacing_(spacing),
        current_item_(ranks.size()),
        last_constraint_(runs.is_main.size(), kNone) {}

  // Two items become neighbours only where one starts, or where a third that held them apart ends.
  std::vector<Constraint> separate(uint32_t layer_count) {
    const Groups starting(layer_count, grid_.items, &Item::top);
    const Groups ending(layer_count, grid_.columns, &Column::bottom);
    std::set<uint32_t> row;
    for (uint32_t layer = 0; layer < layer_count; ++layer) {
      for (const uint32_t item : starting[layer]) {
        current_item_[rank_of(item)] = item;
        if (grid_.columns[grid_.items[item].column].top == layer) row.insert(rank_of(item));
      }
      for (const uint32_t item : starting[layer]) {
        const auto self = row.find(rank_of(item));
        if (self != row.begin()) keep_apart(*std::prev(self), *self);
        if (std::next(self) != row.end()) keep_apart(*self, *std::next(self));
      }
      for (const uint32_t column : ending[layer]) row.erase(ranks_[column]);
    }
    return std::move(constraints_);
  }

 private:
  uint32_t rank_of(uint32_t item) const { return ranks_[grid_.items[item].column]; }

  // Labels hang below the boxes, so they need only clear the lines that leave the neighbour.
  int64_t distance(uint32_t left_item, uint32_t right_item) const {
    const Footprint& left = footprints_[left_item];
    const Footprint& right = footprints_[right_item];
    const double gap = left.height > 0 && right.height > 0 ? spacing_.box_gap : spacing_.line_gap;
    const double for_boxes = left.right + gap + right.left;
    const double for_label = left.label.width + spacing_.line_gap + right.exits;
    return static_cast<int64_t>(std::ceil(std::max(for_boxes, for_label)));
  }

  void keep_apart(uint32_t left_rank, uint32_t right_rank) {
    const int64_t length = distance(current_item_[left_rank], current_item_[right_rank]);
    const uint32_t left = runs_.of_item[current_item_[left_rank]];
    const uint32_t right = runs_.of_item[current_item_[right_rank]];
    uint32_t& last = last_constraint_[left];
    if (last != kNone && constraints_[last].to == right) {
      constraints_[last].length = std::max(constraints_[last].length, length);
      return;
    }
    last = count(constraints_);
    constraints_.push_back({left, right, length, 0, true});
  }

  const Grid& grid_;
  const Indexes& ranks_;
  const Runs& runs_;
  const Footprints& footprints_;
  const Spacing& spacing_;
  Indexes current_item_;     // By rank.
  Indexes last_constraint_;  // By run, to the right.
  std::vector<Constraint> constraints_;
};

// Main paths at 0, and the rest packed against them from both sides.
Positions pack_around_main(const std::vector<Constraint>& separations, const Runs& runs) {
  const uint32_t size = count(runs.is_main);
  const Groups rightwards(size, separations, &Constraint::from);
  Positions x(size);
  std::vector<bool> placed = runs.is_main;
  for (uint32_t run = 0; run < size; ++run) {
    if (!placed[run]) continue;
    for (const uint32_t index : rightwards[run]) {
      const Constraint& constraint = separations[index];
      x[constraint.to] = std::max(x[constraint.to], x[run] + constraint.length);
      placed[constraint.to] = true;
    }
  }
  for (uint32_t run = size; run-- > 0;) {
    if (placed[run]) continue;
    for (const uint32_t index : rightwards[run]) {
      x[run] = std::min(x[run], x[separations[index].to] - separations[index].length);
    }
  }
  return x;
}

}  // namespace

Centers place_columns(const Grid& grid, const Layers& layers, const Ordering& ordering,
                      const Footprints& footprints, const Spacing& spacing) {
  Indexes ranks(grid.columns.size());
  for (uint32_t rank = 0; rank < count(ranks); ++rank) ranks[ordering.columns[rank]] = rank;
  const Runs runs = straight_runs(grid, layers, ordering);

  std::vector<Constraint> constraints =
      Separator(grid, ranks, runs, footprints, spacing).separate(layers.layer_count());
  Positions x = pack_around_main(constraints, runs);
  for (const Link& link : grid.links) {
    const uint32_t upper = runs.of_item[link.upper];
    const uint32_t lower = runs.of_item[link.lower];
    const int32_t weight =
        runs.is_main[upper] && runs.is_main[lower] ? kMainPathWeight : kLinkWeight;
    if (upper != lower) constraints.push_back({upper, lower, 0, weight, false});
  }
  for (uint32_t run = 0; run < count(x); ++run) {
    const uint32_t first = runs.first_of_same_column[run];
    if (first != run) constraints.push_back({first, run, 0, kDriftWeight, false});
  }
  network_simplex(constraints, x);

  Centers centers;
  centers.of_item.reserve(grid.items.size());
  for (const uint32_t run : runs.of_item) centers.of_item.push_back(static_cast<double>(x[run]));
  return centers;
}

}  // namespace netloupe::layout
