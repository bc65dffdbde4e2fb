#include <gmock/gmock.h>

#include "formats/ort/writer.h"
#include "support/inferred.h"
#include "support/named.h"
#include "support/real_values.h"

namespace netloupe::testing::ort {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Ort, SaysWhichRuntimesLoadIt) {
  EXPECT_EQ(find(open(convnet()).properties, "loads in").as_text(), "ONNX Runtime 1.16 and later");
  EXPECT_EQ(find(open(branches()).properties, "loads in").as_text(), "ONNX Runtime 1.7");
  EXPECT_THAT(open({{"new.ort", session("7", "")}}).warnings, ElementsAre(HasSubstr("\"7\"")));
}

TEST(Ort, ListsOnlyTheOperatorSetsInUse) {
  EXPECT_EQ(find(open(convnet()).properties, "opsets").as_text(), "ai.onnx 17, com.microsoft 1");
}

TEST(Ort, FusedOperatorsHaveTheirActivationsAndShapes) {
  const Model model = open(convnet());
  EXPECT_THAT(find_node(model, "stem").activations, ElementsAre("LeakyRelu"));
  EXPECT_EQ(model.graphs[0].inputs.size(), 1U);
  EXPECT_EQ(described(convnet(), "features"), "float32 1×2×4×4");
}

TEST(Ort, AnOperatorOfAnotherDomainIsNotOnnxs) {
  const Model model =
      open({{"a.ort", session("6", R"(operations: [{type: "Relu", domain: "mine"}])")}});
  EXPECT_EQ(model.graphs[0].nodes[0].schema, nullptr);
}

TEST(Ort, SubgraphsCaptureOuterValues) {
  const Model model = open(branches());
  const Port& captured = find_node(model, "choose").inputs.back();
  EXPECT_TRUE(captured.implicit);
  EXPECT_THAT(captured.values, ElementsAre(model.graphs[0].inputs[1]));
  EXPECT_EQ(described(branches(), "y"), "float32 batch×4");
}

TEST(Ort, RecordedFusionsFindTheirNodesByIndex) {
  const Model model = open(deferred());
  EXPECT_EQ(find_node(model, "down").attribute("fused at load into").as_text(), "QLinearSigmoid");
  EXPECT_TRUE(find_node(model, "copy").attribute("fused at load into").is_null());
  EXPECT_THAT(find_value(model, "c").quantization->scale, ElementsAre(0.5));
}

TEST(Ort, DecodesItsTensors) {
  const Model model = open(tensors());
  EXPECT_THAT(real_values(model, "nibbles"), ElementsAre(1, -2, 7));
  EXPECT_THAT(real_values(model, "few"), ElementsAre(0, 0, 9, 0));
  EXPECT_THAT(TensorReader(find_value(model, "words")).read_text(1, 1, false), ElementsAre("no"));
  EXPECT_THAT(find_value(model, "far").tensor->unavailable, HasSubstr("another file"));
  EXPECT_EQ(find_value(model, "votes").type_label, "sequence<map<string, float32>>");
}

}  // namespace
}  // namespace netloupe::testing::ort
