#include "analysis/costs.h"

#include <gmock/gmock.h>

#include "analysis/infer.h"
#include "formats/om/writer.h"

namespace netloupe::testing::om {
namespace {

// Of a layer that takes "x", the weights "w" and the sizes "s".
std::optional<uint64_t> macs(const std::string& type, const Names& inputs, const Ints& data,
                             const Ints& weights, const std::string& layout, const Ints& result) {
  constexpr int64_t kInt32 = 7;
  const std::string operators = op("Data", "x", {}, {plain(kFloat32, data)}) +
                                constant("w", plain(kFloat32, weights, layout)) +
                                constant("s", plain(kInt32, {4})) +
                                op(type, "layer", inputs, {plain(kFloat32, result)});
  Model model = open({{"m.om", imod({}, {{0, graph("main", operators)}})}});
  infer_shapes(model, {});
  return node_costs(model)[0][0].macs;
}

TEST(OmCosts, FollowTheLayoutOfTheWeights) {
  EXPECT_EQ(macs("Conv2D", {"x:0", "w:0"}, {1, 3, 8, 8}, {5, 3, 2, 2}, "NCHW", {1, 5, 7, 7}),
            5 * 49 * 12);
  EXPECT_EQ(macs("Conv2D", {"x:0", "w:0"}, {1, 8, 8, 3}, {2, 2, 3, 5}, "HWCN", {1, 7, 7, 5}),
            5 * 49 * 12);
  EXPECT_EQ(
      macs("DepthwiseConv2D", {"x:0", "w:0"}, {1, 8, 8, 3}, {2, 2, 3, 1}, "HWCN", {1, 7, 7, 3}),
      3 * 49 * 4);
  EXPECT_EQ(macs("MatMul", {"x:0", "w:0"}, {1, 6}, {10, 6, 1, 1}, "NCHW", {1, 10}), 60);
}

TEST(OmCosts, FindATransposedConvolutionsInputsInAnyOrder) {
  for (const Names& inputs :
       {Names{"x:0", "w:0"}, Names{"s:0", "w:0", "x:0"}, Names{"w:0", "x:0", "s:0"}}) {
    EXPECT_EQ(macs("ConvTranspose", inputs, {1, 3, 4, 4}, {3, 5, 2, 2}, "NCHW", {1, 5, 8, 8}),
              3 * 16 * 20);
  }
}

}  // namespace
}  // namespace netloupe::testing::om
