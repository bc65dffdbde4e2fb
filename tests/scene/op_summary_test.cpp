#include "scene/op_summary.h"

#include <gtest/gtest.h>

#include "analysis/infer.h"
#include "analysis/model_writer.h"

namespace netloupe::scene {
namespace {

std::string summary_of(const std::string& kind, const std::string& parameters,
                       const testing::Texts& operands) {
  testing::ModelWriter writer;
  writer.node(kind, parameters, operands);
  Model model = writer.finish();
  infer_shapes(model);
  return summarize_op(model.graphs[0], model.graphs[0].nodes[0], canonical_ops(model, 0)[0]).text;
}

TEST(OpSummary, GivesAConvolutionsWindowAndChannelsInEitherLayout) {
  const std::string first = R"("layout": "NCHW", "weight_layout": "OIHW")";
  const std::string last = R"("layout": "NHWC", "weight_layout": "OHWI")";
  EXPECT_EQ(
      summary_of("convolution", first + R"(, "strides": [2, 2])", {"x:1,64,9,9", "w~128,64,3,3"}),
      "3×3 /2, 64→128");
  EXPECT_EQ(
      summary_of("convolution", last + R"(, "strides": [2, 1])", {"x:1,9,9,64", "w~128,1,7,64"}),
      "1×7 /2×1, 64→128");
  EXPECT_EQ(summary_of("convolution", first + R"(, "groups": 8, "dilations": [2, 2])",
                       {"x:1,8,9,9", "w~8,1,3,3"}),
            "3×3, dilated 2, 8 depthwise");
  EXPECT_EQ(summary_of("convolution", first, {"x:*", "w~8,4,3,3"}), "3×3");
}

TEST(OpSummary, GivesAProductsSizesAndATranspositionsOrder) {
  EXPECT_EQ(summary_of("matmul", "", {"x:1,768", "w~768,3072"}), "768→3072");
  EXPECT_EQ(summary_of("matmul", R"("transpose_b": true)", {"x:1,768", "w~3072,768"}), "768→3072");
  EXPECT_EQ(summary_of("transpose", R"("order": [0, 2, 1])", {"x:1,2,3"}), "0, 2, 1");
}

TEST(OpSummary, WritesASliceAsNumPyDoes) {
  const auto slice = [](const std::string& parameters) {
    return summary_of("slice", parameters, {"x:4,8,8"});
  };
  EXPECT_EQ(slice(R"("starts": [1], "ends": [9223372036854775807], "axes": [1])"), "[:, 1:]");
  EXPECT_EQ(slice(R"("starts": [0], "ends": [-1], "axes": [-1], "steps": [2])"), "[:, :, :-1:2]");
  EXPECT_EQ(slice(R"("starts": [2, 3], "ends": [3, 0], "shrink_mask": 1, "end_mask": 2)"),
            "[2, 3:]");
  EXPECT_EQ(slice(R"("starts": [0], "ends": [1], "ellipsis_mask": 1)"), "");
}

}  // namespace
}  // namespace netloupe::scene
