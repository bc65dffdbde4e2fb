// Shapes are written outermost first, c×h×w, and parameters innermost first.
#include <gmock/gmock.h>

#include "formats/ncnn/writer.h"
#include "support/inferred.h"

namespace netloupe::testing::ncnn {
namespace {

constexpr const char* kVector = "0=6";
constexpr const char* kMatrix = "0=6 1=4";
constexpr const char* kImage = "0=6 1=4 2=2";
constexpr const char* kVolume = "0=6 1=4 11=3 2=2";

struct Case {
  const char* input;
  const char* layers;  // Separated by ";". They lead from x to y.
  const char* shape;
};

void expect_shapes(const std::vector<Case>& cases) {
  for (const auto& [input, layers, shape] : cases) {
    std::vector<std::string> lines{cat("Input x 0 1 x ", input)};
    for (const std::string_view line : split(layers, ";")) lines.emplace_back(line);
    const Files files{{"net.param", param(lines)}};
    EXPECT_EQ(described(files, "y"), cat("float32 ", shape)) << layers;
    Model model = open(files);
    infer_shapes(model);
    EXPECT_TRUE(contradictions(model).empty()) << layers;
  }
}

TEST(NcnnShapes, OfWindows) {
  expect_shapes({
      {kImage, "Convolution c 1 1 x y 0=5 1=3 11=1 3=2 13=1 6=30", "5×4×2"},
      {kImage, "Convolution c 1 1 x y 0=5 1=3 3=2 4=-233 6=90", "5×2×3"},
      {kVector, "Convolution c 1 1 x y 0=5 1=1 6=30", "5"},
      {kMatrix, "Convolution1D c 1 1 x y 0=5 1=3 4=1 15=0 6=60", "5×5"},
      {kVolume, "Convolution3D c 1 1 x y 0=5 1=1 21=3 6=30", "5×1×4×6"},
      {kImage, "Deconvolution c 1 1 x y 0=5 1=4 3=2 4=1 6=160", "5×8×12"},
      {kImage, "DeconvolutionDepthWise c 1 1 x y 0=2 1=2 3=2 6=8 7=2", "2×8×12"},
      {kImage, "Pooling p 1 1 x y 1=3 2=2", "2×2×3"},
      {kImage, "Pooling p 1 1 x y 1=3 2=2 5=1", "2×1×2"},
      {kImage, "Pooling p 1 1 x y 4=1", "2"},
      {kImage, "Pooling p 1 1 x y 7=1 8=3 18=-233", "2×4×3"},
      {kImage, "Interp i 1 1 x y 0=1 1=2.0 2=0.5", "2×8×3"},
      {kImage, "Interp i 1 1 x y 0=2 3=5 4=7", "2×5×7"},
      {kImage, "Padding p 1 1 x y 0=1 3=2 7=3", "5×5×8"},
      {kMatrix, "Padding p 1 1 x y 0=1 3=2", "5×8"},
      {"0=6 1=4 2=8", "PixelShuffle s 1 1 x y 0=2", "2×8×12"},
  });
}

TEST(NcnnShapes, OfProducts) {
  expect_shapes({
      {kImage, "InnerProduct f 1 1 x y 0=5 2=240", "5"},
      {kMatrix, "InnerProduct f 1 1 x y 0=5 2=30", "4×5"},
      {kMatrix, "InnerProduct f 1 1 x y 0=5 2=120", "5"},
      {kMatrix, "Gemm g 1 1 x y 3=1 5=1 8=5 9=6", "4×5"},
      {kMatrix, "Gemm g 1 1 x y 4=1 7=3 9=4 14=1", "6×3"},
      {kVector, "Embed e 1 1 x y 0=5 1=10 3=50", "6×5"},
      {kMatrix, "LSTM l 1 1 x y 0=5 1=240 2=2", "4×10"},
      {kMatrix, "MultiHeadAttention a 1 1 x y 0=6 1=2 2=36", "4×6"},
  });
}

TEST(NcnnShapes, OfMovements) {
  expect_shapes({
      {kImage, "Reshape r 1 1 x y 0=0 1=-1", "8×6"},
      {kImage, "Reshape r 1 1 x y 6=\"-1,0c\"", "2×24"},
      {kMatrix, "Permute p 1 1 x y 0=1", "6×4"},
      {kImage, "Permute p 1 1 x y 0=3", "4×6×2"},
      {kVolume, "Permute p 1 1 x y 0=9", "3×4×6×2"},
      {kImage, "Slice s 1 3 x a b y -23300=3,1,-233,-233 1=2", "2×4×3"},
      {kImage, "Crop c 1 1 x y -23309=1,1 -23310=1,-233 -23311=1,-1", "2×4×5"},
      {kImage, "Crop c 1 1 x y 0=1 3=-233 4=2 5=-233", "2×2×5"},
      {kImage, "Input r 0 1 r 0=3 1=2;Crop c 2 1 x r y", "2×2×3"},
      {"0=6 1=1 2=2", "Squeeze s 1 1 x y 0=1 1=1", "2×6"},
      {kMatrix, "ExpandDims e 1 1 x y -23303=1,1", "4×1×6"},
      {kImage, "Tile t 1 1 x y 0=1 1=3", "2×12×6"},
      {kImage, "Reduction r 1 1 x y", "1"},
      {kImage, "Reduction r 1 1 x y 1=0 -23303=1,1 5=1", "2×6"},
      {kImage, "PriorBox p 2 1 x x y -23300=1,30.0 -23302=1,2.0", "2×288"},
  });
}

TEST(NcnnShapes, BroadcastFromTheOutermostAxis) {
  expect_shapes({
      {kImage, "Input s 0 1 s 0=2;BinaryOp m 2 1 x s y 0=2", "2×4×6"},
      {kImage, "Input s 0 1 s 0=6;BinaryOp m 2 1 s x y 0=2", "2×4×6"},
      {"0=6 1=1 2=2", "Input s 0 1 s 0=4 1=2;BinaryOp m 2 1 x s y", "2×4×6"},
      {kImage, "BinaryOp m 1 1 x y 0=7 1=1 2=1.0", "2×4×6"},
  });
}

TEST(NcnnShapes, OfInputsFollowFromTheFirstConvolution) {
  expect_shapes({
      {"", "Split s 1 2 x a b;Convolution c 1 1 b y 0=5 1=1 6=15", "5×?×?"},
      {"0=3 1=4 2=6", "Convolution c 1 1 x y 0=5 1=1 6=15", "5×4×6"},
  });
}

TEST(NcnnShapes, AreTakenFromHints) {
  expect_shapes({{kImage, "Convolution c 1 1 x y -23330=5,3,7,8,1,5 0=5 1=1 6=10", "5×8×7"}});
}

}  // namespace
}  // namespace netloupe::testing::ncnn
