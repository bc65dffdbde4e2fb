// Each stored element here is its own position, so a value tells where it was taken from.
#include <gmock/gmock.h>

#include <numeric>

#include "formats/om/writer.h"
#include "tensor/reader.h"

namespace netloupe::testing::om {
namespace {

constexpr int64_t kInt16 = 5;

TensorPtr tiled(const Ints& stored, const std::string& layout, const Ints& logical,
                const std::string& logical_layout) {
  std::vector<int16_t> positions(element_count(stored).value_or(0));
  std::iota(positions.begin(), positions.end(), 0);
  const std::string weight =
      constant("w", descriptor(kInt16, stored, layout) + origin(logical, logical_layout),
               bytes_of(positions));
  return open({{"m.om", imod({}, {{0, graph("main", weight)}})}}).graphs[0].values[0].tensor;
}

int64_t flat(const Ints& dims, const Ints& place) {
  int64_t position = 0;
  for (size_t axis = 0; axis < dims.size(); ++axis) position = position * dims[axis] + place[axis];
  return position;
}

int64_t at(const TensorPtr& tensor, const Ints& place) {
  return read_ints(tensor, 1 << 16).value_or(Ints()).at(flat(tensor->dims, place));
}

TEST(Tiling, Channels) {
  const Ints stored{2, 2, 3, 4, 16};
  EXPECT_EQ(at(tiled(stored, "NC1HWC0", {2, 20, 3, 4}, "NCHW"), {1, 18, 2, 1}),
            flat(stored, {1, 1, 2, 1, 2}));
  EXPECT_EQ(at(tiled(stored, "NC1HWC0", {2, 3, 4, 20}, "NHWC"), {1, 2, 1, 18}),
            flat(stored, {1, 1, 2, 1, 2}));
}

TEST(Tiling, Filters) {
  const int64_t expected = flat({2, 2, 3, 32, 16}, {1, 1, 2, 17, 3});
  EXPECT_EQ(at(tiled({12, 2, 16, 16}, "FRACTAL_Z", {18, 20, 2, 3}, "NCHW"), {17, 19, 1, 2}),
            expected);
  EXPECT_EQ(at(tiled({12, 2, 16, 16}, "FRACTAL_Z", {2, 3, 20, 18}, "HWCN"), {1, 2, 19, 17}),
            expected);
}

TEST(Tiling, DepthwiseFiltersLieOnTheDiagonal) {
  EXPECT_EQ(at(tiled({8, 1, 16, 16}, "FRACTAL_Z:32", {32, 1, 2, 2}, "NCHW"), {21, 0, 1, 0}),
            flat({2, 2, 2, 16, 16}, {1, 1, 0, 5, 5}));
}

TEST(Tiling, RunsStopAtTheEdgesOfTilesAndRows) {
  const Ints values =
      read_ints(tiled({2, 1, 16, 16}, "FRACTAL_Z", {2, 18, 1, 1}, "NCHW"), 36).value_or(Ints(36));
  EXPECT_THAT(std::span(values).subspan(14, 6), ::testing::ElementsAre(14, 15, 256, 257, 16, 17));
}

TEST(Tiling, Matrices) {
  const Ints stored{2, 2, 3, 16, 16};
  EXPECT_EQ(at(tiled(stored, "FRACTAL_NZ", {2, 40, 20}, "ND"), {1, 35, 18}),
            flat(stored, {1, 1, 2, 3, 2}));
}

TEST(Tiling, UnexpectedSizesAreShownAsStored) {
  const TensorPtr tensor = tiled({3, 1, 16, 16}, "FRACTAL_Z", {2, 3, 1, 1}, "NCHW");
  EXPECT_EQ(tensor->dims, (Ints{3, 1, 16, 16}));
  EXPECT_EQ(tensor->encoding, "FRACTAL_Z, in stored order with its padding");
}

}  // namespace
}  // namespace netloupe::testing::om
