#include <cmath>

#include "check/checked.h"
#include "support/draft.h"

namespace netloupe::testing::onnx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr int64_t kInt8Type = 3;
constexpr int64_t kFloat16Type = 10;
constexpr int64_t kFloat64Type = 11;
constexpr int64_t kBfloat16Type = 16;
constexpr int64_t kFloat8Type = 17;

template <class Number>
std::string column(int64_t type, const std::vector<Number>& numbers) {
  return initializer("w", type, {std::ssize(numbers), 1}, bytes(9, bytes_of(numbers)));
}

std::string floats(const std::vector<float>& numbers) { return column(kFloat, numbers); }

std::string used_by(const char* type, const Names& inputs = {"x", "w"}) {
  return node(type, "user", inputs, {"y"});
}

std::string dequantized(const std::vector<int8_t>& numbers, const std::vector<float>& scales) {
  return column(kInt8Type, numbers) +
         initializer("s", kFloat, {std::ssize(scales)}, raw_floats(scales)) +
         node("DequantizeLinear", "", {"w", "s"}, {"real"}, int_attribute("axis", 0)) +
         used_by("MatMul", {"x", "real"});
}

TEST(CheckWeights, CountsNanAndInfinityAcrossPieces) {
  std::vector<float> weights(1'100'001, 0.5F);
  EXPECT_THAT(findings_in(floats(weights) + used_by("MatMul")), IsEmpty());
  weights[3] = weights.back() = NAN;
  weights[1'050'000] = -INFINITY;
  EXPECT_THAT(findings_in(floats(weights) + used_by("MatMul")),
              ElementsAre("nan w: 2 of 1,100,001 elements are NaN",
                          "infinity w: 1 of 1,100,001 elements is infinite"));
}

TEST(CheckWeights, KnowsEveryFloatType) {
  for (const std::string& weights :
       {column<uint16_t>(kFloat16Type, {1, 0xFE00}),
        column<uint16_t>(kBfloat16Type, {0x7E00, 0x7FC0}),
        column<double>(kFloat64Type, {1e300, NAN}), column<uint8_t>(kFloat8Type, {1, 0x7F})}) {
    EXPECT_THAT(findings_in(weights + used_by("MatMul")),
                ElementsAre("nan w: 1 of 2 elements is NaN"));
  }
}

TEST(CheckWeights, InfinityIsOrdinaryInABoundOrAMask) {
  EXPECT_THAT(findings_in(floats({INFINITY}) + used_by("Clip", {"x", "", "w"})), IsEmpty());
  EXPECT_THAT(findings_in(floats({6, INFINITY}) + used_by("Min")), IsEmpty());
  EXPECT_THAT(findings_in(floats({0, -INFINITY}) + used_by("Add")), IsEmpty());
  EXPECT_THAT(findings_in(floats({0.3F, -INFINITY}) + used_by("Add")),
              ElementsAre(HasSubstr("infinity")));
  EXPECT_THAT(findings_in(floats({0, INFINITY}) + used_by("MatMul")),
              ElementsAre(HasSubstr("infinity")));
}

TEST(CheckWeights, ZerosAreAFindingOnlyInALayersWeights) {
  const std::string zeros = floats({0, -0.0F, 0});
  const auto finding = ElementsAre("zeros w: all 3 elements are zero");
  EXPECT_THAT(findings_in(zeros + used_by("MatMul")), finding);
  EXPECT_THAT(findings_in(zeros + used_by("Gather", {"w", "x"})), finding);
  EXPECT_THAT(findings_in(dequantized({0, 0, 0}, {0.5})), finding);
  EXPECT_THAT(findings_in(zeros + used_by("Gemm", {"x", "x", "w"})), IsEmpty());
  EXPECT_THAT(findings_in(zeros + used_by("Concat")), IsEmpty());
  EXPECT_THAT(findings_in(zeros + used_by("LSTM", {"x", "x", "x", "", "", "w"})), IsEmpty());
}

TEST(CheckWeights, TellsSaturationFromCalibration) {
  std::vector<int8_t> weights(100, 5);
  std::fill_n(weights.begin(), 20, 127);
  std::fill_n(weights.begin() + 20, 5, -127);
  EXPECT_THAT(findings_in(dequantized(weights, {0.5})),
              ElementsAre("saturated w: 25 of 100 elements are at the ends of int8"));
  EXPECT_THAT(findings_in(dequantized(weights, std::vector<float>(100, 0.5))), IsEmpty());
}

TEST(CheckWeights, ReportsScalesThatCannotBeRight) {
  EXPECT_THAT(findings_in(dequantized({1, 2, 3}, {0})), ElementsAre("scale s: its scale is 0"));
  EXPECT_THAT(findings_in(dequantized({1, 2, 3}, {1, -2, 0})),
              ElementsAre("scale s: 1 of 3 scales are not positive numbers; the first is -2"));
  EXPECT_THAT(findings_in(dequantized({1, 0, 3}, {1, 0, 1})), IsEmpty());
  EXPECT_THAT(findings_in(dequantized({1, 2, 3}, {1, 2})),
              ElementsAre(HasSubstr("2 scales don't fit")));

  Draft draft;
  draft.value("activation").quantization = std::make_shared<Quantization>(Floats{-1});
  EXPECT_THAT(findings_in(draft.finish()), ElementsAre("scale activation: its scale is -1"));
}

TEST(CheckWeights, DoesNotScanWhatAFileMerelyClaims) {
  Draft draft;
  for (const char* name : {"first", "second"}) {
    set_tensor(draft.value(name),
               seal({ElementType::kFloat32, {200'000'000}, {}, std::make_shared<Decoder>()}));
  }
  EXPECT_THAT(findings_in(draft.finish()),
              ::testing::Contains(HasSubstr("second: with those before it, it is past")));
}

TEST(CheckWeights, StrictnessFindsWhatIsMissingOrWouldNotSurviveADevice) {
  const std::string absent = initializer("w", kFloat, {2}, external("m.data", "0", "8"));
  for (const auto& [weights, expected] : std::vector<std::pair<std::string, Names>>{
           {floats({65519, -65520}), {"overflow w: 1 of 2 elements is too large for float16"}},
           {floats({0, 1e-40F, -1e-41F, 1}), {"denormal w: 2 of 4 elements are denormal"}},
           {floats({1e-40F, 1, 2}), {}},
           {absent,
            {"missing m.data: the file is missing. Put it beside the model",
             "skipped w: it can't be checked: the file \"m.data\" is missing"}}}) {
    EXPECT_THAT(findings_in(weights + used_by("MatMul")), IsEmpty());
    EXPECT_EQ(findings_in(weights + used_by("MatMul"), {.strict = true}), expected);
  }
}

}  // namespace
}  // namespace netloupe::testing::onnx
