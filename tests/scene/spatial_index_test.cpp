#include "scene/spatial_index.h"

#include <gtest/gtest.h>

#include <random>

namespace netloupe::scene {
namespace {

TEST(SpatialIndex, FindsWhatAScanFindsAndLooksAtFew) {
  std::mt19937 random(1);
  const auto random_rect = [&] {
    const auto below = [&](uint32_t limit) { return static_cast<double>(random() % limit); };
    return Rect{below(1000), below(100'000), below(100), below(random() % 200 == 0 ? 50'000 : 100)};
  };
  for (const size_t count : {0, 1, 16, 17, 5000}) {
    std::vector<Rect> rects(count);
    std::ranges::generate(rects, random_rect);
    size_t looks = 0;
    const auto bounds_of = [&](uint32_t item) {
      ++looks;
      return rects[item];
    };
    const SpatialIndex index(count, {1100, 100'000}, bounds_of);
    looks = 0;
    for (int query = 0; query < 50; ++query) {
      const Rect area = random_rect();
      std::vector<uint32_t> scanned;
      for (uint32_t item = 0; item < count; ++item) {
        if (rects[item].touches(area)) scanned.push_back(item);
      }
      EXPECT_EQ(index.touching(area, bounds_of), scanned);
    }
    EXPECT_LT(looks, 50 * 500);
  }
}

}  // namespace
}  // namespace netloupe::scene
