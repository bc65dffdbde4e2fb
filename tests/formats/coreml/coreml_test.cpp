#include <gmock/gmock.h>

#include "formats/coreml/writer.h"
#include "support/inferred.h"

namespace netloupe::testing::coreml {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// A network from before iOS 13 with one layer, from "x" to "y".
Files one_layer(const Ints& shape, uint32_t type, const std::string& parameters) {
  return {{"a.mlmodel", model(1, input("x", array_type(shape)) + output("y", array_type({})), 500,
                              layer("y", {"x"}, type, parameters))}};
}

TEST(CoreMl, NetworkWeightsArePackedFromTheHighestBit) {
  const Model model = open(convnet());
  EXPECT_THAT(real_numbers(model, "mix.weights"), ElementsAre(-0.5, 0, 6, 8));
  EXPECT_THAT(real_numbers(model, "dense.weights"), ElementsAre(-2, 0.25, 1, 8));
}

TEST(CoreMl, ADeconvolutionHasItsScalesAlongItsSecondAxis) {
  const std::string weights =
      bytes(30, "\1\1\1\1\1\1") +
      bytes(40, integer(1, 8) + bytes(101, bytes(1, bytes_of<float>({1, 2, 3}))));
  const Files files =
      one_layer({2, 4, 4}, 100,
                integer(1, 3) + integer(2, 2) + packed(20, {1, 1}) + packed(30, {2, 2}) +
                    bytes(50, "") + integer(60, 1) + bytes(90, weights));
  EXPECT_THAT(real_numbers(open(files), "y.weights"), ElementsAre(1, 2, 3, 1, 2, 3));
  EXPECT_EQ(described(files, "y"), "float32 1×3×7×7");
}

TEST(CoreMl, AClassifierTellsItsOsPreprocessingAndLabels) {
  const Model model = open(convnet());
  EXPECT_EQ(find(model.properties, "oldest OS").as_text(), "iOS 12, macOS 10.14");
  const Preprocessing& steps = *find_value(model, "image").preprocessing;
  EXPECT_EQ(steps.color_order, "BGR");
  EXPECT_THAT(steps.bias, ElementsAre(-1, -2, -3));
  EXPECT_THAT(find_value(model, "scores").labels->names, ElementsAre("cat", "dog"));
  EXPECT_EQ(model.graphs[0].nodes[find_value(model, "label").producer].type, "softmax");
}

TEST(CoreMl, NetworksGetTheShapesThatTheyDoNotStore) {
  EXPECT_EQ(described(convnet(), "stem"), "float32 1×2×3×4");
  EXPECT_EQ(described(convnet(), "mix"), "float32 1×2×4×8");
  EXPECT_EQ(described(convnet(), "dense"), "float32 1×2×1×1");
  EXPECT_EQ(described(branches(), "row"), "float32 1×3");

  const Ints image{4, 5, 6};
  const std::string window = packed(10, {2, 2}) + packed(20, {2, 2});
  EXPECT_EQ(described(one_layer(image, 120, window + bytes(30, "")), "y"), "float32 1×4×2×3");
  EXPECT_EQ(described(one_layer(image, 120, window + bytes(32, "")), "y"), "float32 1×4×3×3");
  const std::string borders = bytes(10, integer(1, 1)) + bytes(10, integer(1, 1) + integer(2, 2));
  EXPECT_EQ(described(one_layer(image, 190, bytes(1, borders)), "y"), "float32 1×4×4×3");
  EXPECT_EQ(described(one_layer(image, 200, bytes(2, "") + bytes(10, borders)), "y"),
            "float32 1×4×6×9");
  EXPECT_EQ(described(one_layer(image, 210, packed(1, {2, 3})), "y"), "float32 1×4×10×18");
  EXPECT_EQ(described(one_layer(image, 280, integer(3, 1)), "y"), "float32 1×4×1×1");
  EXPECT_EQ(described(one_layer(image, 300, packed(1, {2, 10, 6})), "y"), "float32 1×2×10×6");
  EXPECT_EQ(described(one_layer(image, 301, integer(1, 1)), "y"), "float32 1×120×1×1");
  EXPECT_EQ(described(one_layer(image, 310, packed(1, {0, 2, 3, 1})), "y"), "float32 1×5×6×4");
  EXPECT_EQ(described(one_layer(image, 340, integer(1, 3)), "y"), "float32 3×4×5×6");
  EXPECT_EQ(described(one_layer(image, 345, integer(1, 1) + integer(2, 2)), "y"),
            "float32 1×1×10×12");
  EXPECT_EQ(described(one_layer(image, 350, integer(1, 1) + integer(2, 4) + integer(4, 2)), "y"),
            "float32 1×4×5×3");
  EXPECT_EQ(described(one_layer({4}, 430, integer(1, 4) + integer(2, 3)), "y"), "float32 1×6×1×1");
}

TEST(CoreMl, WhatBranchesWriteComesOutOfTheirLayer) {
  const Model model = open(branches());
  const Node& branch = model.graphs[0].nodes[0];
  ASSERT_EQ(branch.results().size(), 1);
  EXPECT_EQ(model.graphs[0].nodes[2].operands()[0], branch.results()[0]);
  EXPECT_THAT(model.graphs[0].values[model.graphs[0].inputs[0]].consumers, ElementsAre(0, 1));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("layer 1999")));
}

TEST(CoreMl, ProgramWeightsAreExpanded) {
  const Model model = open(program());
  EXPECT_EQ(real_numbers(model, "kernel")[15], 15);
  EXPECT_THAT(real_numbers(model, "affine.quantized_data"),
              ElementsAre(0, 0.5, 1, 1.5, 0, 2, 4, 6));
  EXPECT_THAT(real_numbers(model, "palette.indices"), ElementsAre(-2, 0.25, 1, 8, 8, 1, 0.25, -2));
  EXPECT_THAT(real_numbers(model, "grouped.indices"), ElementsAre(2, 1, 2, 1, 30, 40, 30, 40));
  EXPECT_THAT(real_numbers(model, "blocks.data"), ElementsAre(1, 2, 30, 40, -2, -4, -1.5, -2));
  EXPECT_THAT(real_numbers(model, "sparse.nonzero_data"), ElementsAre(0, 7, 0, 0, 8, 0, 0, 9));
}

TEST(CoreMl, AnyStretchOfExpandedWeightsAgreesWithTheWhole) {
  const Model model = open(program());
  for (const char* name : {"palette.indices", "grouped.indices", "sparse.nonzero_data"}) {
    const Floats whole = real_numbers(model, name);
    const TensorReader reader = TensorReader::dequantizing(find_value(model, name));
    for (const size_t first : {5, 1, 3}) {
      Floats part(3);
      reader.read_real(first, part);
      EXPECT_THAT(part, ElementsAre(whole[first], whole[first + 1], whole[first + 2])) << name;
    }
  }
}

TEST(CoreMl, SmallConstantsAreSettings) {
  const Model model = open(program());
  const Node& conv = model.graphs[0].nodes[0];
  EXPECT_EQ(conv.name, "stem");
  EXPECT_THAT(conv.attribute("strides").as_ints(), ElementsAre(2, 2));
  EXPECT_EQ(model.graphs[0].values[conv.operands()[1]].name, "kernel");
  EXPECT_THAT(find_value(model, "scores").labels->names, ElementsAre("cat", "dog"));
  EXPECT_EQ(described(program(), "y"), "float32 1×2");
}

TEST(CoreMl, AMissingOrForeignWeightFileGivesNoValues) {
  Files files = program();
  files[1].bytes = std::string(files[1].bytes.size(), 1);
  EXPECT_THAT([&] { real_numbers(open(files), "kernel"); },
              ThrowsMessage<Error>(HasSubstr("no record")));
  files.pop_back();
  const Model model = open(files);
  EXPECT_THAT(model.missing_files, ElementsAre("program.mlmodel.weight"));
  EXPECT_EQ(find_value(model, "kernel").tensor->stored_bytes(), 64);
}

TEST(CoreMl, EachFunctionIsAGraphAndTheDefaultComesFirst) {
  std::string description = bytes(21, "decode");
  std::string functions;
  for (const char* name : {"encode", "decode"}) {
    description += bytes(
        20, bytes(1, name) + feature(2, "x", array_type({2})) + feature(3, "y", array_type({2})));
    functions += function(name, {floats_of("x", {2})},
                          operation("relu", use("x", "x"), {floats_of("y", {2})}), {"y"});
  }
  const Model both = open({{"a.mlmodel", model(9, description, 502, functions)}});
  ASSERT_EQ(both.graphs.size(), 2);
  EXPECT_EQ(both.graphs[0].name, "decode");
  EXPECT_EQ(both.graphs[1].nodes.size(), 1);
}

TEST(CoreMl, APipelineLinksToTheLatestWriterAndKeepsInnerNamesApart) {
  const Model model = open(pipeline());
  const Graph& graph = model.graphs[0];
  ASSERT_EQ(graph.nodes.size(), 4);
  EXPECT_EQ(graph.values[graph.nodes[1].operands()[0]].producer, 0);
  // The network has an "x" of its own, which the linear model doesn't see.
  EXPECT_EQ(graph.values[graph.nodes[3].operands()[1]].producer, 0);
  EXPECT_THAT(real_numbers(model, "decide.weights"), ElementsAre(1, 2, 3, 4));
}

TEST(CoreMl, PipelinesNestOnlyToTheLimit) {
  std::string nested = model(1, "", 900, "");
  for (int level = 0; level < 40; ++level) nested = model(1, "", 202, bytes(1, nested));
  EXPECT_THAT(refusal({{"a.mlmodel", nested}}), HasSubstr("levels of nested graphs"));
}

}  // namespace
}  // namespace netloupe::testing::coreml
