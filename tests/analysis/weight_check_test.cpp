#include "analysis/weight_check.h"

#include <cmath>

#include "support/draft.h"

namespace netloupe::testing {
namespace {

// The findings for one weight, which a node reads through a port of that name.
std::string weight_findings(const TensorPtr& tensor, const Quantization& quantization = {},
                            const char* port = "weight") {
  Draft draft;
  set_tensor(draft.value("w"), tensor);
  if (!quantization.scale.empty()) {
    draft.value("w").quantization = std::make_shared<Quantization>(quantization);
  }
  draft.node("Conv", "conv", {"w"}).inputs[0].name = port;
  const Model model = draft.finish();
  WeightCheck check(model);
  while (!check.done()) check.step();
  std::vector<std::string> texts;
  for (const Finding& finding : check.report().findings) texts.push_back(finding.message);
  return join(texts, "; ");
}

TEST(WeightCheck, CountsNanAndInfinityAcrossPieces) {
  std::vector<float> weights(1'100'001, 0.5F);
  EXPECT_EQ(weight_findings(tensor_of(ElementType::kFloat32, {1'100'001}, weights)), "");
  weights[3] = weights.back() = NAN;
  weights[1'050'000] = -INFINITY;
  EXPECT_EQ(weight_findings(tensor_of(ElementType::kFloat32, {1'100'001}, weights)),
            "2 of 1,100,001 elements are NaN; 1 of 1,100,001 elements is infinite");
}

TEST(WeightCheck, KnowsEveryFloatType) {
  const char* nan = "1 of 2 elements is NaN";
  EXPECT_EQ(weight_findings(tensor_of<uint16_t>(ElementType::kFloat16, {2}, {1, 0xFE00})), nan);
  EXPECT_EQ(weight_findings(tensor_of<uint16_t>(ElementType::kBfloat16, {2}, {0x7E00, 0x7FC0})),
            nan);
  EXPECT_EQ(weight_findings(tensor_of<double>(ElementType::kFloat64, {2}, {1e300, NAN})), nan);
  EXPECT_EQ(weight_findings(tensor_of<uint8_t>(ElementType::kFloat8E4M3FN, {2}, {1, 0x7F})), nan);
}

TEST(WeightCheck, ReportsZerosUnlessTheyAreNormal) {
  const TensorPtr zeros = tensor_of<float>(ElementType::kFloat32, {3}, {0, -0.0F, 0});
  EXPECT_EQ(weight_findings(zeros), "all 3 elements are zero");
  EXPECT_EQ(weight_findings(zeros, {}, "bias"), "");
  EXPECT_EQ(weight_findings(tensor_of<int64_t>(ElementType::kInt64, {2}, {0, 0})), "");
  const TensorPtr middle = tensor_of<uint8_t>(ElementType::kUint8, {2}, {128, 128});
  EXPECT_EQ(weight_findings(middle, {{0.1}, {128}}), "all 2 elements are zero");
}

TEST(WeightCheck, TellsSaturationFromCalibration) {
  std::vector<int8_t> weights(100, 5);
  std::fill_n(weights.begin(), 20, 127);
  std::fill_n(weights.begin() + 20, 5, -127);
  const TensorPtr tensor = tensor_of(ElementType::kInt8, {20, 5}, weights);
  EXPECT_EQ(weight_findings(tensor, {{0.1}}), "25 of 100 elements are at the ends of int8");
  EXPECT_EQ(weight_findings(tensor, {Floats(20, 0.1), {}, 0}), "");
}

TEST(WeightCheck, DoesNotScanWhatAFileMerelyClaims) {
  Draft draft;
  for (const char* name : {"first", "second"}) {
    set_tensor(draft.value(name),
               seal({ElementType::kFloat32, {200'000'000}, {}, std::make_shared<Decoder>()}));
  }
  const Model model = draft.finish();
  const std::vector<Finding> findings = WeightCheck(model).report().findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].value, 1);
  EXPECT_THAT(findings[0].message, ::testing::HasSubstr("limit of 268,435,456"));
}

TEST(WeightCheck, ReportsScalesThatAreNotPositive) {
  const TensorPtr tensor = tensor_of<int8_t>(ElementType::kInt8, {3}, {1, 2, 3});
  EXPECT_EQ(weight_findings(tensor, {{0}}), "its scale is 0");
  EXPECT_EQ(weight_findings(tensor, {{1, -2, 0}, {}, 0}),
            "2 of 3 scales are not positive numbers; the first is -2");
  EXPECT_EQ(weight_findings(tensor_of<float>(ElementType::kFloat32, {}, {-1}), {}, "x_scale"),
            "its scale is -1");
}

}  // namespace
}  // namespace netloupe::testing
