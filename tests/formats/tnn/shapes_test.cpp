// The rules that TNN's table and lowering add to the kinds.
#include <gmock/gmock.h>

#include "formats/tnn/writer.h"
#include "support/inferred.h"

namespace netloupe::testing::tnn {
namespace {

std::string result(const std::string& input, const std::vector<std::string>& layers) {
  return described({{"net.tnnproto", proto(kV1, "x " + input, "y", layers)}}, "y");
}

TEST(TnnShapes, PoolingRoundsUpOnlyWithExplicitPadding) {
  EXPECT_EQ(result("1 2 6 6", {"Pooling p 1 1 x y 0 1 1 2 2 0 0 -1 -1 -1 1"}), "float32 1×2×4×4");
  EXPECT_EQ(result("1 2 6 6", {"Pooling p 1 1 x y 0 1 1 2 2 0 0 -1 -1 1 1"}), "float32 1×2×3×3");
}

TEST(TnnShapes, AValidDeconvolutionIsAtLeastItsInputTimesTheStride) {
  EXPECT_EQ(result("1 1 8 8", {"Deconvolution d 1 1 x y 1 1 1 1 1 2 2 0 0 0 1 1 1"}),
            "float32 1×1×16×16");
  EXPECT_EQ(result("1 1 8 8", {"Deconvolution d 1 1 x y 1 1 1 3 3 2 2 0 0 0 1 1 1"}),
            "float32 1×1×17×17");
}

TEST(TnnShapes, ASqueezeWithoutAxesRemovesNone) {
  EXPECT_EQ(result("1 3 1 1", {"Squeeze s 1 1 x y 0"}), "float32 1×3×1×1");
}

TEST(TnnShapes, PriorBoxCountsItsLists) {
  EXPECT_EQ(result("1 2 3 3", {"PriorBox p 2 1 x x y 1 30 1 60 0 1 1 0.1 3 1 2 0.5 0 0 0 0 0.5"}),
            "float32 1×2×144×1");
}

TEST(TnnShapes, AFloatLayerAfterAnInt8OneGivesFloats) {
  EXPECT_EQ(result("1 2", {"QuantizedReLU r 1 1 x a", "Softmax s 1 1 a y 1"}), "float32 1×2");
}

TEST(TnnShapes, ConstantsTakeTheirShapesFromTheData) {
  const File text{"net.tnnproto", proto(kV1, "x 1 2 3 3", "y",
                                        {"Mul m 1 1 x a 1", "InnerProduct f 1 1 a y 4 0 0 1"})};
  EXPECT_EQ(described({text}, "f.weight"), " 4×18");
  const File weights{"net.tnnmodel", weight_file(kV1, {record("Mul", "m", floats(kV1, {1, 2}))})};
  EXPECT_EQ(described({text, weights}, "m.constant"), "float32 1×2×1×1");
}

}  // namespace
}  // namespace netloupe::testing::tnn
