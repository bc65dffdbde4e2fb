// Canonical operations: what different spellings of one computation have in common.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/infer.h"
#include "io/text.h"
#include "json/parse.h"
#include "model_writer.h"
#include "ops/check_entry.h"
#include "ops/resolved.h"

namespace netloupe::testing {
namespace {

using ops::Op;
using ops::OperandRole;

struct OneNode {
  OneNode(const std::string& kind, const std::string& parameters, const Texts& operands,
          const Texts& activations = {}) {
    ModelWriter writer;
    writer.node(kind, parameters, operands).activations = activations;
    model = writer.finish();
    infer_shapes(model);
  }

  const Graph& graph() const { return model.graphs[0]; }
  const ops::CanonicalOp& op() const { return canonical_ops(model, 0)[0]; }
  std::string text() const {
    Texts parts{std::string(name_of(op().op))};
    for (const Attribute& each : resolved_parameters(graph(), op())) {
      parts.push_back(cat(each.name, "=", replaced(datum_text(each.value), " ", "")));
    }
    return join(parts, " ");
  }

  Model model;
};

TEST(Ops, AConvolutionIsTheSameInEveryLayout) {
  // Of 8 rows at a stride of 2, a window of 3 overhangs by one, at the end.
  const std::string expected =
      "convolution kernel=3,3 strides=2,2 dilations=1,1 pads=0,0,1,1 groups=4 transposed=false";
  EXPECT_EQ(OneNode("convolution", R"("strides":2,"pads":[0,0,1,1],"groups":4)",
                    {"x:1,4,8,8", "w~4,1,3,3"})
                .text(),
            expected);
  EXPECT_EQ(
      OneNode("convolution",
              R"("layout":"NHWC","weight_layout":"IHWO","strides":[1,2,2,1],"padding":"SAME")",
              {"x:1,8,8,4", "w~1,3,3,4"})
          .text(),
      expected);
  EXPECT_EQ(OneNode("convolution", R"("layout":"CHW","strides":2,"pads":[0,1,0,1],"paired":1)",
                    {"x:4,8,8", "w~4,1,3,3"})
                .text(),
            expected);
  EXPECT_EQ(OneNode("convolution", R"("weight_layout":"GOIHW","strides":2,"padding":"same_upper")",
                    {"x:1,4,8,8", "w~4,1,1,3,3"})
                .text(),
            expected);
}

TEST(Ops, LostAttributesAreUnknownAndNotDefaults) {
  EXPECT_EQ(OneNode("convolution", R"("strides":"@strides|?")", {"x:1,4,8,8", "w~4,4,3,3"}).text(),
            "convolution kernel=3,3 groups=1 transposed=false");
  EXPECT_EQ(OneNode("softmax", R"("axis":"?")", {"x:1,4"}).text(), "softmax");
  EXPECT_EQ(OneNode("softmax", "", {"x:1,4"}).text(), "softmax axis=1");
}

TEST(Ops, AGlobalPoolingEqualsAWindowAsLargeAsTheImage) {
  EXPECT_EQ(
      OneNode("average_pool", R"("global":1)", {"x:1,4,7,7"}).text(),
      OneNode("pool", R"("operation":"average","kernel":7,"strides":2)", {"x:1,4,7,7"}).text());
}

TEST(Ops, KindsOfTheFirstReleaseBecomeExactWhereTheyCan) {
  EXPECT_EQ(OneNode("elementwise", R"("operation":"REAL_DIV")", {"a:2", "b:2"}).op().op, Op::kDiv);
  EXPECT_EQ(OneNode("elementwise", R"("operation":"SIGMOID")", {"a:2"}).op().op, Op::kSigmoid);
  EXPECT_EQ(OneNode("reduce", R"("operation":"sum")", {"a:2"}).op().op, Op::kReduceSum);
  EXPECT_EQ(OneNode("identity", R"("type":"int8")", {"a:2"}).op().op, Op::kCast);
  EXPECT_TRUE(is_opaque(OneNode("same", "", {"a:2"}).op().op));
  EXPECT_TRUE(is_opaque(OneNode("elementwise", R"("operation":"atan2")", {"a:2", "b:2"}).op().op));
}

TEST(Ops, OperandsHaveRolesAndWeightsHaveAxes) {
  const OneNode conv("convolution", R"("inputs":[1,0],"residual":2,"weight_layout":"HWIO")",
                     {"w~3,3,4,8", "x:1,4,8,8", "skip:1,8,6,6"});
  const auto name_in = [&](OperandRole role) {
    return conv.graph().values[conv.op().operand(role)].name;
  };
  EXPECT_EQ(name_in(OperandRole::kData), "x");
  EXPECT_EQ(name_in(OperandRole::kWeight), "w");
  EXPECT_EQ(name_in(OperandRole::kResidual), "skip");
  EXPECT_EQ(conv.op().operand(OperandRole::kBias), kNone);
  EXPECT_EQ(weight_axes(conv.graph(), conv.op())->outputs, 3);

  const OneNode product("matmul", R"("transpose_b":1)", {"x:1,4", "w~8,4"});
  EXPECT_EQ(weight_axes(product.graph(), product.op())->outputs, 0);
}

TEST(Ops, AnActivationIsTheSameFusedOrAlone) {
  const OneNode fused("dense", "", {"x:1,4", "w~8,4"}, {"RELU6", "SignBit"});
  const OneNode alone("clip", R"("min":"$1","max":"$2")", {"x:4", "==0.0", "==6.0"});
  EXPECT_THAT(fused_activations(fused.graph().nodes[0], fused.op()),
              ::testing::ElementsAre(*as_activation(alone.op()), ops::Activation{Op::kUnknown}));
  EXPECT_EQ(as_activation(OneNode("clip", R"("min":0,"max":3.4028235e38)", {"x:4"}).op())->op,
            Op::kRelu);
}

TEST(Ops, SlipsInAnEntryAreNamed) {
  const auto problems = [](const char* kind, const char* parameters) {
    return join(ops::entry_problems(kind, parse_json(parameters)), " ");
  };
  EXPECT_EQ(problems("convolution", R"({"strides": "@stride", "type": "int8"})"), "");
  EXPECT_EQ(problems("convolution", R"({"stride": 2})"),
            R"("convolution" has no parameter "stride". Did you mean "strides"?)");
  EXPECT_EQ(problems("Conv", "{}"), R"(there is no kind "Conv". Did you mean "convolution"?)");
  EXPECT_EQ(problems("relu", R"({"kernel": 2})"), R"("relu" has no parameter "kernel".)");
  EXPECT_EQ(problems("reshape", R"({"shape": "$one|@shape"})"),
            R"(in "shape", "$one" can't be read.)");
}

}  // namespace
}  // namespace netloupe::testing
