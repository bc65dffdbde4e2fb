#include "simplify/simplify.h"

#include <gmock/gmock.h>

#include "support/network.h"

namespace netloupe::testing {
namespace {

using onnx::int_attribute;
using onnx::ints_attribute;
using ::testing::ElementsAre;

constexpr int64_t kInt8 = 3;

// "Conv+Relu" for each box.
std::vector<std::string> labels(const Model& model) {
  std::vector<std::string> texts;
  for (const simplify::Box& box : simplify::simplify(model, 0).boxes) {
    texts.push_back(box.label);
    for (const std::string& activation : box.activations) texts.back() += "+" + activation;
  }
  return texts;
}

class Simplify : public ::testing::Test, protected OnnxNetwork {
 protected:
  std::string conv(const std::string& data) { return op("Conv", {data, random({4, 4, 3, 3})}); }

  std::string mean(const std::string& data) {
    return op("ReduceMean", {data}, ints_attribute("axes", {-1}));
  }

  std::string quantize_pair(const std::string& data) {
    const std::string scale = scalar(0.5);
    const std::string zero = tensor<int8_t>(kInt8, {}, {0});
    return op("DequantizeLinear", {op("QuantizeLinear", {data, scale, zero}), scale, zero});
  }

  std::string heads(const std::string& data, const Ints& order) {
    const std::string projected = op("MatMul", {data, random({8, 8})});
    return transpose(op("Reshape", {projected, ints({1, 5, 2, 4})}), order);
  }

  std::string image_ = input({1, 4, 8, 8});
  std::string tokens_ = input({1, 5, 8});
};

TEST_F(Simplify, AConvolutionTakesItsPadBiasNormalisationAndActivation) {
  const std::string padded = op("Pad", {image_, ints({0, 0, 1, 1, 0, 0, 1, 1})});
  const std::string biased = op("Add", {conv(padded), random({4, 1, 1})});
  const std::string normal =
      op("BatchNormalization", {biased, random({4}), random({4}), random({4}), random({4})});
  const Model model = finish({op("Relu", {op("Dropout", {normal})})});

  EXPECT_THAT(labels(model), ElementsAre("Conv+BatchNormalization+Relu"));
  const simplify::Box box = simplify::simplify(model, 0).boxes.at(0);
  EXPECT_EQ(model.graphs[0].nodes[box.main].type, "Conv");
  ASSERT_EQ(box.weights.size(), 6U);
  EXPECT_EQ(box.weights[1].name, "bias");
}

TEST_F(Simplify, AResultThatIsUsedTwiceEndsItsBox) {
  const std::string shared = conv(image_);
  EXPECT_THAT(labels(finish({op("Relu", {shared}), op("Tanh", {shared})})),
              ElementsAre("Conv", "Relu", "Tanh"));
}

TEST_F(Simplify, AValueThatTwoNodesWriteIsNoConstant) {
  op("Identity", {random({4, 4, 3, 3})}, "", "weights");
  op("Neg", {random({4, 4, 3, 3})}, "", "weights");
  EXPECT_THAT(labels(finish({op("Conv", {image_, "weights"})})),
              ::testing::UnorderedElementsAre("Identity", "Neg", "Conv"));
}

TEST_F(Simplify, QuantisingPairsBecomeTheTypesOfEdgesAndWeights) {
  const std::string stored = tensor(kInt8, {4, 4, 1, 1}, std::vector<int8_t>(16, 3));
  const std::string filter = op("DequantizeLinear", {stored, scalar(0.25)});
  const Model model = finish({op("Conv", {quantize_pair(conv(quantize_pair(image_))), filter})});

  const std::vector<Value>& values = model.graphs[0].values;
  const std::vector<simplify::Box> boxes = simplify::simplify(model, 0).boxes;
  ASSERT_EQ(boxes.size(), 2U);
  EXPECT_EQ(values[boxes[0].inputs.at(0).value].name, image_);
  EXPECT_THAT(boxes[0].outputs, ElementsAre(boxes[1].inputs.at(0).value));
  EXPECT_EQ(values[boxes[1].inputs[0].typed].type, ElementType::kInt8);
  EXPECT_EQ(values[boxes[1].weights.at(0).stored].name, stored);
}

TEST_F(Simplify, ShapeArithmeticJoinsTheNodeThatItFeedsAndHasNoEdge) {
  const std::string batch = op("Slice", {op("Shape", {tokens_}), ints({0}), ints({1})});
  const std::string target = op("Concat", {batch, ints({-1})}, int_attribute("axis", 0));
  const Model model = finish({op("Reshape", {image_, target})});
  EXPECT_THAT(labels(model), ElementsAre("Reshape"));
  EXPECT_EQ(simplify::simplify(model, 0).boxes.at(0).inputs.size(), 1U);
}

TEST_F(Simplify, RandomNumbersAndLearntTablesAreNoPlumbing) {
  const std::string noise = op("RandomNormalLike", {random({8})});
  const std::string positions = op("Gather", {random({32, 8}), op("Shape", {tokens_})});
  EXPECT_THAT(labels(finish({op("Add", {noise, positions})})),
              ::testing::UnorderedElementsAre("RandomNormalLike", "Gather", "Add"));
}

TEST_F(Simplify, FindsNormalisationsWithTheirScaleAndShift) {
  const std::string centred = op("Sub", {tokens_, mean(tokens_)});
  const std::string variance = op("Add", {scalar(1e-5F), mean(op("Pow", {centred, scalar(2)}))});
  const std::string normal = op("Div", {centred, op("Sqrt", {variance})});
  const std::string x = op("Add", {op("Mul", {normal, random({8})}), random({8})});

  const std::string square = op("Add", {mean(op("Mul", {x, x})), scalar(1e-6F)});
  const std::string rms = op("Mul", {x, op("Reciprocal", {op("Sqrt", {square})})});
  EXPECT_THAT(labels(finish({op("Mul", {random({8}), rms})})), ElementsAre("LayerNorm", "RMSNorm"));
}

TEST_F(Simplify, FindsActivations) {
  const std::string gate =
      op("Add", {op("Erf", {op("Div", {tokens_, scalar(1.4142F)})}), scalar(1)});
  const std::string gelu = op("Mul", {op("Mul", {tokens_, gate}), scalar(0.5)});

  const std::string x = conv(image_);
  const std::string y = conv(op("Mul", {op("Sigmoid", {x}), x}));
  const std::string clipped = op("Clip", {op("Add", {y, scalar(3)}), scalar(0), scalar(6)});
  EXPECT_THAT(labels(finish({gelu, op("Div", {op("Mul", {y, clipped}), scalar(6)})})),
              ::testing::UnorderedElementsAre("GELU", "Conv+SiLU", "Conv+HardSwish"));
}

TEST_F(Simplify, FindsAHardSwishThatIsSpeltWithARamp) {
  const std::string line = op("Add", {op("Mul", {tokens_, scalar(0.2F)}), scalar(0.5)});
  const std::string ramp = op("Clip", {line, scalar(0), scalar(1)});
  EXPECT_THAT(labels(finish({ramp})), ElementsAre("HardSigmoid"));
  EXPECT_THAT(labels(finish({op("Mul", {ramp, tokens_})})), ElementsAre("HardSwish"));
}

TEST_F(Simplify, AnotherConstantIsAnotherFunction) {
  const std::string gate = op("Add", {op("Erf", {op("Div", {tokens_, scalar(2)})}), scalar(1)});
  EXPECT_EQ(labels(finish({op("Mul", {op("Mul", {tokens_, gate}), scalar(0.5)})})).size(), 5U);
}

TEST_F(Simplify, APatternWhoseInnerValueIsUsedOutsideDoesNotMatch) {
  const std::string gate = op("Sigmoid", {tokens_});
  const std::string silu = op("Mul", {tokens_, gate});
  EXPECT_THAT(labels(finish({silu})), ElementsAre("SiLU"));
  EXPECT_THAT(labels(finish({silu, gate})), ElementsAre("Sigmoid", "Mul"));
  EXPECT_THAT(labels(finish({op("Add", {silu, op("Identity", {gate})})})),
              ElementsAre("Sigmoid", "Mul", "Add"));
}

TEST_F(Simplify, FindsAttentionWithItsHeadsAndMask) {
  const std::string scores =
      op("MatMul", {heads(tokens_, {0, 2, 1, 3}), heads(tokens_, {0, 2, 3, 1})});
  const std::string masked = op("Add", {op("Div", {scores, scalar(2)}), input({1, 1, 5, 5})});
  const std::string mixed = op("MatMul", {op("Softmax", {masked}), heads(tokens_, {0, 2, 1, 3})});
  const Model model = finish({op("Reshape", {transpose(mixed, {0, 2, 1, 3}), ints({1, 5, 8})})});
  EXPECT_THAT(labels(model), ElementsAre("MatMul", "MatMul", "MatMul", "Attention"));
  EXPECT_EQ(simplify::simplify(model, 0).boxes.back().inputs.size(), 4U);
}

TEST_F(Simplify, AttentionIsNotFoldedIfAPathWouldLeaveItAndComeBack) {
  const std::string scores = op("MatMul", {tokens_, transpose(tokens_, {0, 2, 1})});
  const std::string mask = op("Expand", {input({1, 1, 5}), op("Shape", {scores})});
  const std::string weights = op("Softmax", {op("Add", {scores, mask})});
  EXPECT_THAT(labels(finish({op("MatMul", {weights, tokens_})})),
              ::testing::Not(::testing::Contains("Attention")));
}

}  // namespace
}  // namespace netloupe::testing
