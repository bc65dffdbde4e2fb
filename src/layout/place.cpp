// Gives each column its x.
// Assumes: the ordering lists every column.
// Guarantees: neighbours in a layer keep their order and their distance, and within that the links
// run as little sideways as they can (Gansner et al., 1993).
// Cost: O(items log items) to find the neighbours, then the bounded network simplex of
// network_simplex.h.
#include <algorithm>
#include <cmath>
#include <set>

#include "layout/network_simplex.h"
#include "layout/phases.h"

namespace netloupe::layout {
namespace {

// Positions are indexed by rank, a column's place in the ordering, so every minimum distance points
// from a lower index to a higher one.
class Separator {
 public:
  Separator(const Grid& grid, const Indexes& ranks, const Footprints& footprints,
            const Spacing& spacing)
      : grid_(grid),
        ranks_(ranks),
        footprints_(footprints),
        spacing_(spacing),
        current_item_(ranks.size()),
        last_constraint_(ranks.size(), kNone) {}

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

  void keep_apart(uint32_t left, uint32_t right) {
    const int64_t length = distance(current_item_[left], current_item_[right]);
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
  const Footprints& footprints_;
  const Spacing& spacing_;
  Indexes current_item_;     // By rank.
  Indexes last_constraint_;  // By rank, to the right.
  std::vector<Constraint> constraints_;
};

// Main paths at 0, and the rest packed against them from both sides.
Positions pack_around_main(const std::vector<Constraint>& separations, const Ordering& ordering,
                           uint32_t main_count) {
  const uint32_t size = count(ordering.columns);
  const Groups rightwards(size, separations, &Constraint::from);
  Positions x(size);
  std::vector<bool> placed(size);
  for (uint32_t rank = 0; rank < size; ++rank) {
    if (ordering.columns[rank] < main_count) placed[rank] = true;
    if (!placed[rank]) continue;
    for (const uint32_t index : rightwards[rank]) {
      const Constraint& constraint = separations[index];
      x[constraint.to] = std::max(x[constraint.to], x[rank] + constraint.length);
      placed[constraint.to] = true;
    }
  }
  for (uint32_t rank = size; rank-- > 0;) {
    if (placed[rank]) continue;
    for (const uint32_t index : rightwards[rank]) {
      x[rank] = std::min(x[rank], x[separations[index].to] - separations[index].length);
    }
  }
  return x;
}

}  // namespace

Centers place_columns(const Grid& grid, const Layers& layers, const Ordering& ordering,
                      const Footprints& footprints, const Spacing& spacing) {
  Indexes ranks(grid.columns.size());
  for (uint32_t rank = 0; rank < count(ranks); ++rank) ranks[ordering.columns[rank]] = rank;

  std::vector<Constraint> constraints =
      Separator(grid, ranks, footprints, spacing).separate(layers.layer_count());
  Positions x = pack_around_main(constraints, ordering, layers.part_count());
  for (const Link& link : grid.links) {
    const uint32_t upper = ranks[grid.items[link.upper].column];
    const uint32_t lower = ranks[grid.items[link.lower].column];
    if (upper != lower) constraints.push_back({upper, lower, 0, 1, false});
  }
  network_simplex(constraints, x);

  Centers centers;
  centers.of_item.reserve(grid.items.size());
  for (const Item& item : grid.items) {
    centers.of_item.push_back(static_cast<double>(x[ranks[item.column]]));
  }
  return centers;
}

}  // namespace netloupe::layout
