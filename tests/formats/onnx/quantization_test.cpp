#include <gmock/gmock.h>

#include "formats/onnx/writer.h"
#include "support/draft.h"
#include "support/real_values.h"

namespace netloupe::testing::onnx {
namespace {

using ::testing::ElementsAre;

constexpr int64_t kUint8Type = 2;
constexpr int64_t kInt8Type = 3;
constexpr int64_t kInt32Type = 6;
constexpr int64_t kFloat16Type = 10;
constexpr int64_t kFloat8Type = 17;
constexpr int64_t kFloat4Type = 23;

std::string raw(const std::string& name, int64_t type, const Ints& dims, const std::string& data) {
  return initializer(name, type, dims, bytes(9, data));
}

std::string floats(const std::string& name, const Ints& dims, const std::vector<float>& numbers) {
  return initializer(name, kFloat, dims, raw_floats(numbers));
}

Model open_quantized(const std::string& graph, const std::string& companion = "") {
  const std::string imports = bytes(8, opset("com.microsoft", 1));
  return open({{"m.onnx", model(graph + input("x", tensor_type(kFloat, {2})), imports, 23)},
               {"m.data", companion}});
}

// The int8 weights 10, 20, 30, 40, and operands to dequantise them with.
Model with_scales(const std::string& nodes) {
  return open_quantized(nodes + raw("w", kInt8Type, {2, 2}, bytes_of<int8_t>({10, 20, 30, 40})) +
                        floats("one", {}, {0.25}) + floats("two", {2}, {0.5, 2}) +
                        raw("zeros", kInt8Type, {2}, bytes_of<int8_t>({10, -1})));
}

Floats real_weights(const std::string& nodes) { return real_values(with_scales(nodes), "w"); }

std::string dequantize(const Names& inputs, const std::string& attributes = "") {
  return node("DequantizeLinear", "", inputs, {cat("by ", inputs[1])}, attributes);
}

std::string contributed(const std::string& type, const Names& inputs, const Attributes& sizes) {
  std::string fields = bytes(7, "com.microsoft");
  for (const Attribute& size : sizes) fields += int_attribute(size.name, *size.value.as_int());
  return node(type, "", inputs, {"y"}, fields);
}

TEST(OnnxScales, WeightsTakeThoseOfTheirNode) {
  EXPECT_THAT(real_weights(dequantize({"w", "one"})), ElementsAre(2.5, 5, 7.5, 10));
  EXPECT_THAT(real_weights(dequantize({"w", "two", "zeros"})), ElementsAre(0, 42, 10, 82));
  EXPECT_THAT(real_weights(dequantize({"w", "two", "zeros"}, int_attribute("axis", -2))),
              ElementsAre(0, 5, 62, 82));
  EXPECT_THAT(real_weights(node("QLinearConv", "", {"x", "one", "", "w", "two"}, {"y"})),
              ElementsAre(5, 10, 60, 80));
  EXPECT_THAT(real_weights(node("QLinearMatMul", "", {"x", "one", "", "w", "two"}, {"y"})),
              ElementsAre(5, 40, 15, 80));
  EXPECT_THAT(real_weights(contributed("QGemm", {"x", "one", "", "w", "two"}, {{"transB", 1}})),
              ElementsAre(5, 10, 60, 80));
}

TEST(OnnxScales, ABiasHasTheProductOfTwo) {
  const Model opened =
      with_scales(node("QLinearConv", "", {"x", "one", "", "w", "two", "", "one", "", "b"}, {"y"}) +
                  raw("b", kInt32Type, {2}, bytes_of<int32_t>({8, 8})));
  EXPECT_THAT(real_values(opened, "b"), ElementsAre(1, 4));
}

TEST(OnnxScales, AreFollowedThroughOtherNodes) {
  const std::string fill =
      attribute("value", 4, bytes(5, tensor("", kFloat, {1}, raw_floats({10}))));
  const std::string operands = node("Identity", "", {"two"}, {"scale"}) +
                               node("ConstantOfShape", "", {"x"}, {"tens"}, fill) +
                               node("Cast", "", {"tens"}, {"zero"}, int_attribute("to", kInt8Type));
  EXPECT_THAT(real_weights(operands + dequantize({"w", "scale", "zero"})),
              ElementsAre(0, 20, 10, 60));
  EXPECT_THAT(real_weights(node("Gather", "", {"w", "x"}, {"rows"}) + dequantize({"rows", "one"})),
              ElementsAre(2.5, 5, 7.5, 10));
  // The float16 that is nearest to 0.1 is 819 / 8192.
  const std::string half = floats("tenth", {}, {0.1F}) +
                           node("Cast", "", {"tenth"}, {"half"}, int_attribute("to", kFloat16Type));
  EXPECT_EQ(real_weights(half + dequantize({"w", "half"}))[0], 10 * 819.0 / 8192);
}

TEST(OnnxScales, OfDynamicQuantisationComeAfterTheProduct) {
  EXPECT_THAT(real_weights(node("DynamicQuantizeLinear", "", {"x"}, {"q", "s", "z"}) +
                           node("MatMulInteger", "", {"q", "w", "z", "zeros"}, {"sum"}) +
                           node("Cast", "", {"sum"}, {"real"}, int_attribute("to", kFloat)) +
                           node("Mul", "", {"s", "two"}, {"both"}) +
                           node("Mul", "", {"real", "both"}, {"y"})),
              ElementsAre(0, 42, 10, 82));
}

TEST(OnnxScales, ServeBlocksOfSmallFloats) {
  const std::string blocks = int_attribute("axis", 1) + int_attribute("block_size", 2);
  // 1, 2, 4 and 8, 16, 448.
  const std::string eights = raw("w", kFloat8Type, {2, 3}, "\x38\x40\x48\x50\x58\x7e");
  EXPECT_THAT(real_values(open_quantized(eights + floats("s", {2, 2}, {1, 0.5, 2, 0.25}) +
                                         dequantize({"w", "s"}, blocks)),
                          "w"),
              ElementsAre(1, 2, 2, 16, 32, 112));
  // 0.5, 1, 6 and -6, with the scales 2 and 4, which have the scale 0.5.
  const std::string fours = raw("w", kFloat4Type, {1, 4}, "\x21\xf7") +
                            raw("s", kFloat8Type, {1, 2}, "\x40\x48") + floats("all", {}, {0.5});
  EXPECT_THAT(real_values(open_quantized(fours + dequantize({"s", "all"}) +
                                         dequantize({"w", "by all"}, blocks)),
                          "w"),
              ElementsAre(0.5, 1, 12, -12));
}

TEST(OnnxScales, MayLieInAnotherFile) {
  const std::string graph = raw("w", kInt8Type, {3}, "\1\2\3") +
                            initializer("s", kFloat, {3}, external("m.data", "0", "12")) +
                            dequantize({"w", "s"}, int_attribute("axis", 0));
  EXPECT_THAT(real_values(open_quantized(graph, bytes_of<float>({1, 2, 4})), "w"),
              ElementsAre(1, 4, 12));
  EXPECT_THAT([&] { real_values(open_quantized(graph), "w"); }, FailsWith("scales can't be read"));
}

TEST(OnnxScales, MatMulNBitsLeavesOutItsPadding) {
  // Two rows of three numbers, in blocks of two: 1, 2, 3 and 9, 10, 11.
  const std::string operands =
      raw("w", kUint8Type, {2, 2, 1}, "\x21\x03\xa9\x0b") + floats("s", {4}, {1, 2, 3, 4});
  const Attributes sizes{{"K", 3}, {"N", 2}, {"bits", 4}, {"block_size", 2}};
  const Model centred =
      open_quantized(operands + contributed("MatMulNBits", {"x", "w", "s"}, sizes));
  EXPECT_THAT(real_values(centred, "w"), ElementsAre(-7, -6, -10, 3, 6, 12));
  EXPECT_THAT(TensorReader::dequantizing(centred.graphs[0].values[0]).dims(), ElementsAre(2, 3));
  const Model shifted = open_quantized(operands + raw("z", kUint8Type, {2}, "\x21\x43") +
                                       contributed("MatMulNBits", {"x", "w", "s", "z"}, sizes));
  EXPECT_THAT(real_values(shifted, "w"), ElementsAre(0, 1, 2, 18, 21, 28));
}

TEST(OnnxScales, OtherPackedWeightsAreUnpacked) {
  const std::string operands = raw("w", kUint8Type, {1, 2}, "\xf0\x7f") + floats("s", {2}, {2, 4});
  const Attributes normal{{"K", 4}, {"N", 1}, {"quant_type", 1}, {"block_size", 2}};
  EXPECT_THAT(
      real_values(open_quantized(operands + contributed("MatMulBnb4", {"x", "w", "s"}, normal)),
                  "w"),
      ElementsAre(2, -2, 0, 4));
  // Level 6 of NormalFloat4, to its last bit.
  const std::string sixes = raw("w", kUint8Type, {1, 2}, "\x66\x66") + floats("s", {2}, {1, 1});
  EXPECT_THAT(
      real_values(open_quantized(sixes + contributed("MatMulBnb4", {"x", "w", "s"}, normal)), "w"),
      ::testing::Each(-0.09105003625154495));
  const std::string gather =
      contributed("GatherBlockQuantized", {"w", "x", "s"}, {{"block_size", 2}});
  EXPECT_THAT(real_values(open_quantized(operands + gather), "w"), ElementsAre(-16, 14, 28, -4));
}

TEST(OnnxScales, AreRefusedWhereTheyAreInDoubt) {
  for (const std::string& nodes :
       {dequantize({"w", "x"}), dequantize({"w", "two", "x"}), dequantize({"w", "one", "zeros"}),
        dequantize({"w", "two"}, int_attribute("block_size", 2)),
        dequantize({"w", "one"}) + dequantize({"w", "two"}),
        node("Transpose", "", {"w"}, {"turned"}) + dequantize({"turned", "two"}),
        node("MatMulInteger", "", {"x", "w"}, {"y"})}) {
    EXPECT_THAT([&] { real_weights(nodes); }, FailsWith("can't be dequantised"));
  }
}

TEST(OnnxScales, AQuantisedResultHasItsScaleAndItsSourceNone) {
  const Graph graph = with_scales(node("QuantizeLinear", "", {"x", "one"}, {"q"})).graphs[0];
  EXPECT_EQ(graph.values[graph.nodes[0].results()[0]].quantization->scale, Floats{0.25});
  EXPECT_EQ(graph.values[graph.nodes[0].operands()[0]].quantization, nullptr);
}

TEST(OnnxAttributes, ATensorIsAConstantToo) {
  const std::string scales =
      attribute("scales", 4, bytes(5, tensor("", kFloat, {2}, raw_floats({1, 8}))));
  const Model opened = open_quantized(node("Vendor", "fc", {"x"}, {"y"}, scales));
  EXPECT_THAT(real_values(opened, "fc.scales"), ElementsAre(1, 8));
  EXPECT_EQ(opened.graphs[0].nodes[0].operands().size(), 1);
}

TEST(OnnxAttributes, ACompiledContextIsBytesOrAFile) {
  const auto context = [](const std::string& content, int64_t is_embedded) {
    return open_quantized(node("EPContext", "", {"x"}, {"y"},
                               attribute("ep_cache_context", 3, bytes(4, content)) +
                                   int_attribute("embed_mode", is_embedded)));
  };
  const Model embedded = context(std::string(2048, 'x'), 1);
  EXPECT_EQ(datum_text(embedded.graphs[0].nodes[0].attribute("ep_cache_context")), "(2.0 KiB)");
  EXPECT_THAT(context("graph.bin", 0).missing_files, ElementsAre("graph.bin"));
}

TEST(OnnxUsage, MetadataGivesColoursAndLabels) {
  const std::string metadata = entry(14, "Image.BitmapPixelFormat", "Bgr8") +
                               entry(14, "names", "{0: 'cat', 1: \"potter's wheel\"}");
  const std::string graph =
      node("Relu", "", {"x"}, {"y"}) + input("x", tensor_type(kFloat, {2})) + output("y");
  const Graph main = open({{"m.onnx", model(graph, metadata)}}).graphs[0];
  EXPECT_EQ(main.values[main.inputs[0]].preprocessing->color_order, "BGR");
  EXPECT_THAT(main.values[main.outputs[0]].labels->names, ElementsAre("cat", "potter's wheel"));
}

}  // namespace
}  // namespace netloupe::testing::onnx
