#include <gmock/gmock.h>

#include "formats/tnn/writer.h"
#include "support/draft.h"
#include "support/dump.h"
#include "support/real_values.h"

namespace netloupe::testing::tnn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Value& value_named(const Model& model, const std::string& name) {
  for (const Value& value : model.graphs[0].values) {
    if (value.name == name) return value;
  }
  throw std::logic_error("no value " + name);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Files one_layer(const std::string& layer) {
  return {{"net.tnnproto", proto(kV1, "x 1 2 1 1", "y", {layer})}};
}

Files with_weights(const std::string& layer, const std::string& weights) {
  return {one_layer(layer)[0], {"net.tnnmodel", weights}};
}

TEST(TnnText, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = convnet()[0].bytes;
  for (const std::string& text :
       {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
        "\n\n" + replaced(clean, "\n", "\n\n"), replaced(clean, " ", "\t"),
        replaced(clean, " ", "   "), replaced(clean, " ,", ","), replaced(clean, "\"", ""),
        clean.substr(0, clean.size() - 1)}) {
    Files files = convnet();
    files[0].bytes = text;
    EXPECT_EQ(dump(open(files)), dump(open(convnet())));
  }
}

TEST(TnnText, KeepsNamesWhole) {
  const Model model = open(one_layer("ReLU 激活/é:0 1 1 x y"));
  EXPECT_EQ(model.graphs[0].nodes[0].name, "激活/é:0");
}

TEST(TnnText, WithoutMagicIsVersion1) {
  Files files = version_1();
  files[0].bytes = replaced(files[0].bytes, cat(kV1, " "), "");
  EXPECT_EQ(dump(open(files)), dump(open(version_1())));
}

TEST(TnnText, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(refusal(one_layer("ReLU r 3 1 x y")),
            "net.tnnproto: line 6 (\"ReLU\"): it claims 3 inputs, but 2 words follow");
  EXPECT_THAT(refusal(one_layer("ReLU r one 1 x y")), HasSubstr("is \"one\", not an integer"));
  EXPECT_THAT(refusal({{"net.tnnproto", proto(kV2, "x 4 1 3", "x", {})}}),
              HasSubstr("input \"x\": it claims 4 dimensions, but 2 words follow"));
}

TEST(TnnText, CutShortSaysSo) {
  const std::string text = convnet()[0].bytes;
  EXPECT_THAT(refusal({{"net.tnnproto", text.substr(0, text.find("mixed"))}}),
              HasSubstr("the text ends early, on line 8. The file may be cut short"));
  EXPECT_THAT(open({{"net.tnnproto", text.substr(0, text.find("\"Add"))}}).warnings,
              ::testing::Contains(HasSubstr("No layer writes the output \"probabilities\"")));
}

TEST(TnnText, ABrokenListIsShownByPosition) {
  const Model model = open(one_layer("Permute p 1 1 x y 4000000000 0 1"));
  EXPECT_THAT(model.warnings[0], HasSubstr("\"order\" of layer \"p\" is not a well-formed list"));
  EXPECT_EQ(model.graphs[0].nodes[0].attribute("parameter 0").as_int(), 4000000000);
}

TEST(TnnPair, OpensFromEitherFileInAnyLetterCase) {
  const std::vector<std::pair<std::string, std::string>> names{
      {"a.b.tnnproto", "a.b.tnnmodel"},
      {"NET.TNNPROTO", "NET.TNNMODEL"},
      {"net.TNNPROTO", "net.tnnmodel"},
      {"net.rapidproto", "net.rapidmodel"}};
  for (const auto& [graph, weights] : names) {
    const File text{graph, convnet()[0].bytes};
    const File data{weights, convnet()[1].bytes};
    EXPECT_EQ(dump(open({text, data})), dump(open(convnet()))) << graph;
    EXPECT_EQ(dump(open({data, text})), dump(open(convnet()))) << weights;
  }
  EXPECT_THAT(open({{"convnet.tnnproto.txt", convnet()[0].bytes}, convnet()[1]}).warnings,
              IsEmpty());
}

TEST(TnnPair, TheWeightFileAloneAsksForItsGraph) {
  EXPECT_EQ(refusal({convnet()[1]}),
            "convnet.tnnmodel: this is a TNN weight file, which holds no graph. Open it together "
            "with \"convnet.tnnproto\"");
}

TEST(TnnPair, TheGraphAloneHasConstantsWithoutData) {
  const Model model = open({convnet()[0]});
  EXPECT_THAT(model.missing_files, ElementsAre("convnet.tnnmodel"));
  const Value& weight = value_named(model, "depthwise.weight");
  EXPECT_TRUE(weight.constant);
  EXPECT_EQ(weight.shape, shape_of({8, 1, 3, 3}));
  EXPECT_EQ(weight.tensor, nullptr);
}

TEST(TnnPair, WeightsOfAnotherModelAreNotUsed) {
  const Model model = open({convnet()[0], {"convnet.tnnmodel", version_1()[1].bytes}});
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("belongs to another model, and is not used")));

  // The name agrees, but 3 weights can't serve 2 channels.
  const Model namesake =
      open(with_weights("Convolution c 1 1 x y 1 2 2 1 1 1 1 0 0 0 -1 1 1",
                        weight_file(kV1, {convolution("c", false, floats(kV1, {1, 2, 3}))})));
  EXPECT_THAT(namesake.warnings, ElementsAre(HasSubstr("belongs to another model")));
  EXPECT_EQ(value_named(namesake, "c.weight").tensor, nullptr);
}

TEST(TnnPair, WeightsCutOffKeepTheGraphAndTheEarlierWeights) {
  Files files = convnet();
  files[1].bytes.resize(files[1].bytes.size() - 100);
  const Model model = open(files);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("may be cut short")));
  EXPECT_EQ(model.graphs[0].nodes.size(), 7);
  EXPECT_NE(value_named(model, "pointwise.weight").tensor, nullptr);
  EXPECT_EQ(value_named(model, "classifier.weight").tensor, nullptr);
}

TEST(TnnWeights, DecodeToTheirValues) {
  EXPECT_THAT(real_values(open(version_1()), "conv.weight"), ElementsAre(1, -2, 0.5, 0));
}

TEST(TnnWeights, LoseTheScaleOfTheirInput) {
  const Model model = open(quantized());
  // The stored scales are 0.5 and 0.25, and the input's channels have 2 and 4.
  EXPECT_THAT(real_values(model, "old.weight"), ElementsAre(0.25, -0.25, 0.375, 0.25));
  EXPECT_THAT(real_values(model, "old.bias"), ElementsAre(4, -2));
  EXPECT_THAT(real_values(model, "new.weight"), ElementsAre(8, 12));
  EXPECT_THAT([&] { real_values(model, "lost.weight"); }, FailsWith("includes the input's"));
}

TEST(TnnWeights, TheEarliestFormHasNoMagicAndNoTypeNames) {
  const std::string weights = word(1) + word(35) + str("p") + str("p") + floats(kV1, {0.5});
  EXPECT_THAT(real_values(open(with_weights("PReLU p 1 1 x y 1 0", weights)), "p.slope"),
              ElementsAre(0.5));
}

TEST(TnnWeights, ScatterFlagsAreSingleBytes) {
  const std::string resources =
      "\1" + buffer(kV2, kInt32, bytes_of<int32_t>({0}), {1, 1}) + std::string(1, '\0');
  const Model model = open(with_weights("ScatterND s 2 1 x x y",
                                        weight_file(kV2, {record("ScatterND", "s", resources)})));
  EXPECT_THAT(model.warnings, IsEmpty());
  const Graph& graph = model.graphs[0];
  EXPECT_EQ(graph.values[graph.nodes[0].operands()[1]].name, "s.indices");
}

TEST(TnnTable, AUserCanTeachALayer) {
  const Files files =
      with_weights("Warp w 1 1 x y 2 1.5 2 1",
                   weight_file(kV1, {record("Warp", "w", floats(kV1, {7, 8, 9, 10}))}));
  EXPECT_THAT(open(files).warnings, ElementsAre(HasSubstr("\"Warp\" is not in netloupe's table"),
                                                HasSubstr("record for \"Warp\" is not known")));

  const Model model = open(files, {{"mine.json", R"([{"name": "Warp", "inputs": ["input", "grid"],
      "attributes": [{"name": "gains", "type": "float32[]"}, {"name": "rows"}],
      "resources": [{"name": "grid", "shape": ["rows", "?"]}]}])"}});
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(model.graphs[0].nodes[0].attribute("gains").as_floats(), ElementsAre(1.5, 2));
  EXPECT_EQ(value_named(model, "w.grid").shape, shape_of({1, 4}));
}

TEST(TnnHeavySample, EndsWith42) {
  const std::string path = ::testing::TempDir() + "netloupe_heavy";
  heavy_samples().front()->write(path + ".tnnproto", 3, 192);
  const Model model = open({{"a.tnnproto", read_file(path + ".tnnproto")},
                            {"a.tnnmodel", read_file(path + ".tnnmodel")}});
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(real_values(model, "conv2.weight").back(), 42);
}

}  // namespace
}  // namespace netloupe::testing::tnn
