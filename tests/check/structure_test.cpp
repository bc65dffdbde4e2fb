#include <cmath>

#include "check/checked.h"

namespace netloupe::testing::onnx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// 4 × 2 × 2 outputs of 3 products each, and 48 bytes of weights.
std::string convolution(const Ints& image = {1, 3, 2, 2}) {
  return node("Conv", "conv", {"image", "w"}, {"y"}) +
         initializer("w", kFloat, {4, 3, 1, 1}, raw_floats(std::vector<float>(12, 1))) +
         input("image", tensor_type(kFloat, image)) + output("y");
}

TEST(CheckStructure, FindsWhatNoRuntimeWouldLoad) {
  EXPECT_THAT(findings_in(convolution()), IsEmpty());
  EXPECT_THAT(findings_in(convolution({1, 7, 2, 2})), ElementsAre(HasSubstr("structure conv: ")));
  EXPECT_THAT(findings_in(node("Relu", "a", {"lost"}, {"y"})),
              ElementsAre("structure lost: no node produces it, and it is no input or constant"));
  EXPECT_THAT(findings_in(convolution() + output("z")),
              ElementsAre("structure z: no node produces this output"));
  EXPECT_THAT(findings_in(node("Relu", "a", {"x"}, {"y"}) + node("Neg", "b", {"x"}, {"y"})),
              ElementsAre("structure b: an earlier node produces \"y\" too"));
  EXPECT_THAT(findings_in(node("Relu", "a", {"z"}, {"y"}) + node("Neg", "b", {"y"}, {"z"})),
              ElementsAre(HasSubstr("cycle")));
  EXPECT_THAT(findings_in(initializer("w", kFloat, {3}, raw_floats({1, 2}))),
              ElementsAre("unreadable w: its shape needs 12 bytes, but the file has 8"));
}

TEST(CheckStructure, FindsNanAmongWeightsInAttributes) {
  const std::string coefficients =
      attribute("coefficients", 6, bytes(7, bytes_of<float>({1, NAN})));
  EXPECT_THAT(findings_in(node("LinearClassifier", "fit", {"x"}, {"y"},
                               bytes(7, "ai.onnx.ml") + coefficients)),
              ElementsAre("nan fit: 1 of the 2 numbers in its attribute \"coefficients\" is NaN"));
}

TEST(CheckBudgets, AllowExactlyTheirAmount) {
  EXPECT_THAT(findings_in(convolution(), {.max_macs = 48, .max_weight_bytes = 48}), IsEmpty());
  EXPECT_THAT(findings_in(convolution(), {.max_macs = 47, .max_weight_bytes = 47}),
              ElementsAre(HasSubstr("max-macs: the model needs 48 multiply-accumulates, but"),
                          HasSubstr("max-weight-bytes: the model needs 48 bytes")));
}

TEST(CheckBudgets, PeakMemoryIsTheInputAndTheOutput) {
  EXPECT_THAT(findings_in(convolution(), {.max_peak_memory = 48 + 64}), IsEmpty());
  EXPECT_THAT(findings_in(convolution(), {.max_peak_memory = 100}),
              ElementsAre(HasSubstr("max-peak-memory: the model needs 112 bytes")));
}

TEST(CheckBudgets, FailWhereTheyCannotBeEvaluated) {
  EXPECT_THAT(findings_in(convolution({1, 3, -1, -1}), {.max_macs = 1e9}),
              ElementsAre(HasSubstr("--input image=1,3,batch,batch")));
  EXPECT_THAT(findings_in(convolution() + node("Mystery", "m", {"y"}, {"z"}), {.max_macs = 1e9}),
              ElementsAre(HasSubstr("\"Mystery\" with --metadata")));
}

}  // namespace
}  // namespace netloupe::testing::onnx
