#include <gmock/gmock.h>

#include "formats/ncnn/writer.h"
#include "support/dump.h"
#include "support/named.h"
#include "support/real_values.h"
#include "support/zip.h"

namespace netloupe::testing::ncnn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Files graph_only(const std::vector<std::string>& layers) { return {{"net.param", param(layers)}}; }

Node only_node(const std::string& layer) {
  Node node = open(graph_only({"Input x 0 1 x", layer})).graphs[0].nodes.at(0);
  node.schema = nullptr;  // It may go with the model.
  return node;
}

bool has_values(const Model& model, const std::string& name) {
  return find_value(model, name).tensor->unavailable.empty();
}

TEST(NcnnText, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = convnet()[0].bytes;
  for (const std::string& text :
       {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
        "\n\n" + replaced(clean, "\n", " \n\n"), replaced(clean, " ", "\t"),
        replaced(clean, " ", "   "), clean.substr(0, clean.size() - 1)}) {
    Files files = convnet();
    files[0].bytes = text;
    EXPECT_EQ(dump(open(files)), dump(open(convnet())));
  }
}

TEST(NcnnText, ParametersDefaultToOthers) {
  const Node node = only_node("Convolution c 1 1 x y 0=1 1=3 3=2 13=1 4=2 14=1 6=9");
  EXPECT_EQ(node.attribute("kernel_h").as_int(), 3);
  EXPECT_EQ(node.attribute("stride_h").as_int(), 1);
  EXPECT_EQ(node.attribute("pad_right").as_int(), 2);
  EXPECT_EQ(node.attribute("pad_bottom").as_int(), 1);
}

TEST(NcnnText, ReadsListsWithAndWithoutCountsAndStrings) {
  EXPECT_THAT(only_node("Slice s 1 1 x y -23300=2,4,-233").attribute("slices").as_ints(),
              ElementsAre(4, -233));
  EXPECT_THAT(only_node("Slice s 1 1 x y 0=4,-233").attribute("slices").as_ints(),
              ElementsAre(4, -233));
  EXPECT_EQ(only_node(R"(Mine m 1 1 x y 6="a b,c" 7=1)").attribute("parameter 6").as_text(),
            "a b,c");
}

TEST(NcnnText, NamesTheLineOfAMistake) {
  EXPECT_THAT(refusal(graph_only({"ReLU r 1 1 x"})), HasSubstr("line 3: it claims 1 inputs"));
  EXPECT_THAT(refusal(graph_only({"Slice s 1 1 x y -23300=3,1"})), HasSubstr("line 3: the array"));
  EXPECT_THAT(refusal(graph_only({"ReLU r 1 1 x y 0=1 oops"})), HasSubstr("id=value"));
  EXPECT_THAT(refusal(graph_only({"Concat c 1 1 x y 0=l"})), HasSubstr("\"axis\" holds something"));
}

TEST(NcnnText, WarnsOfAWrongCountOfLayers) {
  EXPECT_THAT(open({{"net.param", "7767517\n2 2\nInput x 0 1 x\n"}}).warnings,
              ElementsAre(HasSubstr("counts 2 layers, but the file has 1")));
}

TEST(NcnnText, ANameThatIsWrittenTwiceStandsForTheFirstBlob) {
  const Model model = open(graph_only({"Input x 0 1 x", "ReLU a 1 1 x x", "TanH b 1 1 x y"}));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("Several layers write")));
  EXPECT_EQ(find_node(model, "b").operands(), model.graphs[0].inputs);
}

TEST(NcnnBinary, TellsFloatsFromIntegers) {
  const Model model = open(binary());
  const std::vector<Node>& nodes = model.graphs[0].nodes;
  EXPECT_EQ(nodes[0].attribute("pad_value").as_float(), 1);
  EXPECT_THAT(nodes[0].attribute("activation_params").as_floats(), ElementsAre(0.25));
  EXPECT_EQ(nodes[1].attribute("shape_expr").as_text(), "-1,0c");
  EXPECT_EQ(nodes[2].attribute("parameter 0").as_int(), -7);
  EXPECT_EQ(nodes[2].attribute("parameter 1").as_float(), 1.5);
  EXPECT_THAT(real_values(model, "Convolution_1.weight"), ElementsAre(3, 4));
}

TEST(NcnnWeights, DecodeInEveryEncoding) {
  const Model model = open(encodings());
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(real_values(model, "half.weight"), ElementsAre(1, -2, 0.5));
  EXPECT_THAT(real_values(model, "whole.weight"), ElementsAre(1, -4));
  EXPECT_THAT(real_values(model, "groups.weight"), ElementsAre(0.5, 1, 1, 2));
  EXPECT_THAT(real_values(model, "indexed.weight"), ElementsAre(1.5, 0, 127.5));
  EXPECT_THAT(real_values(model, "table"), ElementsAre(7, 8, 9));
  EXPECT_THAT(real_values(model, "six.B"), ElementsAre(1, -2, 31, -16, 0, 2.5));
  EXPECT_THAT(real_values(model, "four.B"), ElementsAre(1, -2, 7, -4, 0, 2.5));
  EXPECT_THAT(real_values(model, "memory.weight_xc"),
              ElementsAre(1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3));
}

TEST(NcnnWeights, ScalesApplyOnlyToIntegers) {
  const Model model = open(encodings());
  EXPECT_THAT(real_values(model, "later.weight"), ElementsAre(0.25));
  EXPECT_EQ(find_node(model, "later").attribute("weight_scales").as_float(), 508);
  EXPECT_EQ(find_node(model, "whole").attribute("input_scale").as_float(), 127);
  EXPECT_THAT(find_value(model, "b").quantization->scale, ElementsAre(0.25));
}

TEST(NcnnWeights, ABatchNormStoresItsBiasLast) {
  const Model model = open(convnet());
  EXPECT_THAT(real_values(model, "norm.mean"), ElementsAre(5, 6, 7, 8));
  EXPECT_THAT(real_values(model, "norm.bias"), ElementsAre(13, 14, 15, 16));
}

TEST(NcnnWeights, AreLookedForUnderTheGraphsStem) {
  for (const auto& [graph, weights] : {std::pair{"a.param", "a.bin"},
                                       {"a.ncnn.PARAM", "a.ncnn.bin"},
                                       {"a.param.txt", "a.bin"},
                                       {"a.cfg.ncnn", "a.weights.ncnn"}}) {
    const Model model = open({{graph, convnet()[0].bytes}});
    EXPECT_THAT(model.missing_files, ElementsAre(weights));
    EXPECT_THAT(find_value(model, "stem.weight").tensor->dims, ElementsAre(4, 3, 3, 3));
  }
  EXPECT_THAT(open(graph_only({"Input x 0 1 x", "ReLU r 1 1 x y"})).warnings, IsEmpty());
}

TEST(NcnnWeights, ShouldEndWithTheFile) {
  Files files = convnet();
  files[1].bytes += "more";
  EXPECT_THAT(open(files).warnings, ElementsAre(HasSubstr("has 4 bytes after")));

  files[1].bytes.resize(files[1].bytes.size() - 8);
  const Model model = open(files);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("ends before the weights of layer \"head\"")));
  EXPECT_TRUE(has_values(model, "norm.bias"));
  EXPECT_FALSE(has_values(model, "head.weight"));
}

TEST(NcnnWeights, OfAnotherModelAreNotShown) {
  Files files = convnet();
  files[1].bytes = float32(std::vector<float>(2000, 0.3F));
  const Model model = open(files);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("belongs to another model")));
  EXPECT_FALSE(has_values(model, "stem.weight"));
}

TEST(NcnnWeights, BehindAnUnknownLayerNeedItsEntry) {
  const Files files{graph_only({"Input x 0 1 x", "Bias a 1 1 x a 0=1", "Mine m 1 1 a m 0=2",
                                "Bias b 1 1 m b 0=1"})[0],
                    {"net.bin", plain({1, 2, 3, 4})}};
  const Model guessed = open(files);
  EXPECT_TRUE(has_values(guessed, "a.bias"));
  EXPECT_FALSE(has_values(guessed, "b.bias"));

  const Model told = open(files, {{"mine.json", R"([{"name": "Mine",
      "attributes": [{"name": "size", "id": 0}], "arrays": [{"name": "gain", "shape": ["size"]}]}])"}});
  EXPECT_THAT(real_values(told, "m.gain"), ElementsAre(2, 3));
  EXPECT_THAT(real_values(told, "b.bias"), ElementsAre(4));
}

TEST(Pnnx, FindsWeightsByNameAndOperandsByPort) {
  const Model model = open(pnnx());
  EXPECT_THAT(real_values(model, "fc.weight"), ElementsAre(1, 2));
  EXPECT_THAT(real_values(model, "shift.data"), ElementsAre(2));
  EXPECT_THAT(real_values(model, "head.m.0.bias"), ElementsAre(-3));
  const std::vector<ValueId> operands = find_node(model, "norm").operands();
  EXPECT_EQ(model.graphs[0].values[operands.at(0)].name, "3");
  EXPECT_EQ(operands.at(1), kNone);
}

TEST(Pnnx, RefusesAnEntryOfAnotherSize) {
  Files files = pnnx();
  files[1].bytes = zipped({{"fc.weight", plain({1, 2, 3})}});
  const Model model = open(files);
  EXPECT_FALSE(has_values(model, "fc.weight"));
  EXPECT_THAT(model.warnings, ::testing::Contains(HasSubstr("may belong to another model")));
}

}  // namespace
}  // namespace netloupe::testing::ncnn
