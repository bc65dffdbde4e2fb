// The rules that MNN's table and lowering add to the kinds.
#include <gmock/gmock.h>

#include "formats/mnn/writer.h"
#include "support/inferred.h"

namespace netloupe::testing::mnn {
namespace {

// Tensor 0 is the input, and tensor 1 the result.
std::string result(const std::string& input, std::vector<std::string> ops) {
  ops.insert(ops.begin(), op("Input x", {}, {0}, "Input {" + input + "}"));
  return described({{"net.mnn", net(graph("x y a b c d e", ops))}}, "y");
}

std::string integers(int tensor, const std::string& dims, const std::string& numbers) {
  return op("Const c", {}, {tensor},
            cat("Blob {dataType: DT_INT32, dims: [", dims, "], int32s: [", numbers, "]}"));
}

TEST(MnnShapes, PoolingRoundsUpOnlyWithCaffesPadding) {
  const auto pooled = [](const std::string& padding) {
    return result(
        "dims: [1, 2, 6, 6]",
        {op("Pooling p", {0}, {1},
            "Pool {kernelX: 1, kernelY: 1, strideX: 2, strideY: 2, padType: " + padding + "}")});
  };
  EXPECT_EQ(pooled("CAFFE"), "float32 1×2×4×4");
  EXPECT_EQ(pooled("VALID"), "float32 1×2×3×3");
}

TEST(MnnShapes, ASliceThatIsWrittenToKeepsItsInputsShape) {
  EXPECT_EQ(result("dims: [4, 6]",
                   {integers(2, "2", "1, 0"), integers(3, "2", "3, 6"), integers(4, "2", "1, 1"),
                    op("StridedSlice s", {0, 2, 3, 4, 0}, {1}, "StridedSliceParam {}")}),
            "float32 4×6");
}

TEST(MnnShapes, AGruGivesEveryStepOrOnlyTheLast) {
  const auto gru = [](const std::string& options) {
    return result("dims: [5, 2, 3]",
                  {op("RNNSequenceGRU g", {0}, {1}, "RNNParam {numUnits: 4, " + options + "}")});
  };
  EXPECT_EQ(gru("keepAllOutputs: true"), "float32 5×1×2×4");
  EXPECT_EQ(gru("isBidirectionalRNN: true"), "float32 2×2×4");
}

TEST(MnnShapes, ChannelsMoveOnlyToAndFromNhwc) {
  const auto converted = [](const std::string& from, const std::string& to) {
    return result("dims: [1, 2, 3, 4], dformat: " + from,
                  {op("ConvertTensor c", {0}, {1}, "TensorConvertInfo {dest: " + to + "}")});
  };
  EXPECT_EQ(converted("NC4HW4", "NHWC"), "float32 1×3×4×2");
  EXPECT_EQ(converted("NHWC", "NC4HW4"), "float32 1×4×2×3");
  EXPECT_EQ(converted("NC4HW4", "NCHW"), "float32 1×2×3×4");
}

TEST(MnnShapes, ATensorFlowReshapeOfPackedDataIsReordered) {
  EXPECT_EQ(result("dims: [1, 2, 3, 4]", {integers(2, "4", "1, 12, 1, 2"),
                                          op("Reshape r", {0, 2}, {1}, "Reshape {dimType: NHWC}")}),
            "float32 1×2×12×1");
}

TEST(MnnShapes, SlicePointsDependOnTheSourceFramework) {
  const auto second_part = [](const std::string& fields) {
    return result("dims: [10]", {op("Slice s", {0}, {2, 1, 3}, "Slice {" + fields + "}")});
  };
  EXPECT_EQ(second_part("slicePoints: [3, 8]"), "float32 5");
  EXPECT_EQ(second_part("slicePoints: [3, -1, 1], sourceType: ONNX"), "float32 6");
  EXPECT_EQ(second_part("slicePoints: [4], sourceType: TORCH"), "float32 4");
}

TEST(MnnShapes, PriorBoxesCountEachRatioOnce) {
  const auto boxes = [](const std::string& fields) {
    return result("dims: [1, 8, 3, 5]",
                  {op("PriorBox p", {0, 0}, {1}, "PriorBox {" + fields + "}")});
  };
  EXPECT_EQ(boxes("minSizes: [8, 16]"), "float32 1×2×120×1");
  EXPECT_EQ(boxes("minSizes: [8], maxSizes: [9], aspectRatios: [1, 2, 0.5], flip: true"),
            "float32 1×2×240×1");
}

TEST(MnnShapes, ScatteredBoundsAreFollowed) {
  EXPECT_EQ(result("dims: [5, 7]",
                   {integers(2, "1, 1", "1"), integers(3, "1", "2"), integers(4, "2", "-1, -1"),
                    op("ScatterNd s", {2, 3, 3}, {5}), op("SliceTf cut", {0, 5, 4}, {1})}),
            "float32 5×5");
}

TEST(MnnShapes, HalfPrecisionConstantsGiveFloat32) {
  EXPECT_EQ(
      result("dims: [3]", {op("Const c", {}, {2}, "Blob {dataType: DT_HALF, uint8s: [0, 60]}"),
                           op("BinaryOp b", {2, 0}, {1}, "BinaryOp {opType: MUL}")}),
      "float32 3");
}

TEST(MnnShapes, ConvolutionsOfRowsAndImagesAsColumns) {
  EXPECT_EQ(result("dims: [7, 3]", {op("Convolution c", {0}, {1},
                                       "Convolution2D {common: {inputCount: 3, outputCount: 5}}")}),
            "float32 7×5");
  EXPECT_EQ(result("dims: [1, 3, 4, 5]",
                   {op("Im2Col c", {0}, {1}, "Convolution2D {common: {kernelY: 2, strideY: 2}}")}),
            "float32 6×10");
}

TEST(MnnShapes, AnOmittedOperandLeavesTheResultUnknown) {
  EXPECT_EQ(result("dims: [3]", {op("Reshape r", {0, -1}, {1})}), " unknown");
}

}  // namespace
}  // namespace netloupe::testing::mnn
