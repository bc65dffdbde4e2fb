#include "scene/spatial_index.h"

#include <numeric>

#include "sort/sort.h"

namespace netloupe::scene {
namespace {

constexpr size_t kFanOut = 16;

std::vector<uint32_t> along_long_side(size_t count, Size extent,
                                      const SpatialIndex::BoundsOf& bounds_of) {
  const size_t last_bucket = count / kFanOut;
  const bool is_tall = extent.height >= extent.width;
  const double length = std::max({extent.height, extent.width, 1.0});
  std::vector<uint32_t> buckets(count);
  std::vector<uint32_t> starts(last_bucket + 2);
  for (uint32_t item = 0; item < count; ++item) {
    const Point center = bounds_of(item).center();
    const double fraction = std::clamp((is_tall ? center.y : center.x) / length, 0.0, 1.0);
    buckets[item] = static_cast<uint32_t>(fraction * static_cast<double>(last_bucket));
    ++starts[buckets[item] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> items(count);
  for (uint32_t item = 0; item < count; ++item) items[starts[buckets[item]]++] = item;
  return items;
}

std::vector<Rect> surround_runs(size_t count, const SpatialIndex::BoundsOf& bounds_of) {
  std::vector<Rect> rects;
  for (uint32_t index = 0; index < count; ++index) {
    if (index % kFanOut == 0) {
      rects.push_back(bounds_of(index));
    } else {
      rects.back() = united(rects.back(), bounds_of(index));
    }
  }
  return rects;
}

}  // namespace

SpatialIndex::SpatialIndex(size_t item_count, Size extent, const BoundsOf& bounds_of)
    : items_(along_long_side(item_count, extent, bounds_of)) {
  if (item_count == 0) return;
  levels_.push_back(
      surround_runs(item_count, [&](uint32_t index) { return bounds_of(items_[index]); }));
  while (levels_.back().size() > 1) {
    levels_.push_back(surround_runs(levels_.back().size(),
                                    [&](uint32_t index) { return levels_.back()[index]; }));
  }
}

std::vector<uint32_t> SpatialIndex::touching(const Rect& area, const BoundsOf& bounds_of) const {
  if (items_.empty()) return {};
  // A margin, since uniting rects may round their far sides inwards.
  const Rect reach = area.grown(1);
  std::vector<uint32_t> candidates{0};
  for (size_t level = levels_.size(); level-- > 0;) {
    const size_t below = level == 0 ? items_.size() : levels_[level - 1].size();
    std::vector<uint32_t> children;
    for (const uint32_t index : candidates) {
      if (!levels_[level][index].touches(reach)) continue;
      for (size_t child = index * kFanOut; child < std::min((index + 1) * kFanOut, below);
           ++child) {
        children.push_back(static_cast<uint32_t>(child));
      }
    }
    candidates = std::move(children);
  }

  std::vector<uint32_t> found;
  for (const uint32_t index : candidates) {
    if (bounds_of(items_[index]).touches(area)) found.push_back(items_[index]);
  }
  merge_sort(found);
  return found;
}

}  // namespace netloupe::scene
