// Finds the items that touch an area, without looking at the others: a packed R-tree. Drawings are
// long and narrow, so one counting sort along the long side packs it well, in linear time.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "scene/geometry.h"

namespace netloupe::scene {

class SpatialIndex {
 public:
  // The index keeps no copy of the items' bounds, which for a large graph would double the scene.
  using BoundsOf = std::function<Rect(uint32_t item)>;

  SpatialIndex() = default;
  SpatialIndex(size_t item_count, Size extent, const BoundsOf& bounds_of);

  // In order of index.
  std::vector<uint32_t> touching(const Rect& area, const BoundsOf& bounds_of) const;

 private:
  std::vector<uint32_t> items_;
  // A rect of the first level surrounds a run of items; one of a later level, a run of the level
  // before. The last level has one rect.
  std::vector<std::vector<Rect>> levels_;
};

}  // namespace netloupe::scene
