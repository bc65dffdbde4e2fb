#include <gmock/gmock.h>

#include "formats/openvino/writer.h"
#include "simplify/simplify.h"
#include "support/dump.h"
#include "support/inferred.h"
#include "support/named.h"
#include "support/real_values.h"

namespace netloupe::testing::openvino {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Files edited(Files files, const std::string& from, const std::string& to) {
  files[0].bytes = replaced(files[0].bytes, from, to);
  return files;
}

TEST(OpenVinoXml, ReadsTheSameHoweverItWasSaved) {
  for (const auto& [from, to] : {std::pair{"\n", "\r\n"},
                                 {"\n", "\n\n\t"},
                                 {"'", "\""},
                                 {"<?xml", "\xEF\xBB\xBF<?xml"},
                                 {"<?xml version='1.0'?>", "<!-- <a> -->"},
                                 {"<dim>", "<dim> "},
                                 {"stem", "st&#101;m"}}) {
    EXPECT_EQ(dump(open(edited(convnet(), from, to))), dump(open(convnet()))) << to;
  }
}

TEST(OpenVinoXml, SaysWhereItIsBroken) {
  Files files = convnet();
  files[0].bytes.resize(files[0].bytes.find("<edges>"));
  EXPECT_THAT(refusal(files), AllOf(HasSubstr("line "), HasSubstr("cut short")));
  EXPECT_THAT(refusal(edited(convnet(), "offset='0'", "offset='-1'")),
              HasSubstr("layer 20: the offset"));
  EXPECT_THAT(refusal({{"a.xml", "<net><node/></net>"}}), HasSubstr("netloupe reads"));
}

TEST(OpenVinoXml, LimitsNesting) {
  std::string opening;
  std::string closing;
  for (int level = 0; level < 1000; ++level) {
    opening += "<layers><layer id='0'><body>";
    closing += "</body></layer></layers>";
  }
  EXPECT_THAT(refusal({{"a.xml", "<net version='11'>" + opening + closing + "</net>"}}),
              HasSubstr("nested graphs"));
  EXPECT_THAT(refusal(edited(convnet(), "<model_info>", "<model_info>" + opening + closing)),
              HasSubstr("nested data"));
}

TEST(OpenVino, NamesValuesAsApplicationsDo) {
  const Model model = open(convnet());
  const Value& scores = find_value(model, "scores");
  EXPECT_EQ(find(scores.properties, "tensor names").items()[1].as_text(), "a,b");
  EXPECT_THAT(scores.labels->names, ElementsAre("cat", "dog"));
  EXPECT_THAT(find_value(model, "image").preprocessing->mean, ElementsAre(1, 2, 3));
  EXPECT_THAT(find_node(model, "stem").source_layers, ElementsAre("conv", "norm"));
}

TEST(OpenVino, AnEdgeFromNowhereIsDamage) {
  const Model model = open(edited(convnet(), "from-layer='10'", "from-layer='11'"));
  EXPECT_THAT(model.warnings,
              ElementsAre(HasSubstr("doesn't exist"), HasSubstr("No edge reaches")));
  EXPECT_FALSE(find_node(model, "stem").damage.empty());
}

TEST(OpenVino, AnUnknownRankIsNoScalar) {
  std::string weights;
  Net net(weights);
  net.result("out", net.add({"ReLU", "y", {net.parameter("x", "...")}, "..."}));
  EXPECT_EQ(described(net.files("a", 11), "y"), "float32 unknown");
}

TEST(OpenVino, AnExtensionsOperatorIsNotTheStandardOne) {
  const Model model =
      open(edited(convnet(), "'ReLU' version='opset1'", "'ReLU' version='extension'"));
  EXPECT_EQ(find_node(model, "relu").schema, nullptr);
}

TEST(OpenVinoWeights, TakeTheScalesOfTheirChains) {
  const Model model = open(compressed());
  EXPECT_THAT(real_values(model, "groups"), ElementsAre(0, 0.5, 0, 14));
  EXPECT_THAT(real_values(model, "rows"), ElementsAre(1, -2, 0.75, -1));
  EXPECT_THAT(real_values(model, "normal"), ElementsAre(-3, 0, 3));
  EXPECT_THAT(real_values(model, "halves"), ElementsAre(2));
}

TEST(OpenVinoWeights, DecodeBitsAndStrings) {
  const Model model = open(compressed());
  EXPECT_THAT(real_values(model, "bits"), ElementsAre(1, 1, 0));
  EXPECT_THAT(TensorReader(find_value(model, "words")).read_text(0, 2, false),
              ElementsAre("yes", "no"));
}

TEST(OpenVinoWeights, WarnOfAMissingOrMisfittingFile) {
  EXPECT_THAT(open({convnet()[0]}).missing_files, ElementsAre("convnet.bin"));
  Files files = convnet();
  files[1].bytes.pop_back();
  const Model model = open(files);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("cut short")));
  EXPECT_TRUE(find_value(model, "axes").tensor->damaged);
  files[1].bytes += std::string(1000, '\0');
  EXPECT_THAT(open(files).warnings, ElementsAre(HasSubstr("may belong to another model")));
}

TEST(OpenVinoBodies, AreGraphsWithTheirPortMaps) {
  const Model model = open(control());
  EXPECT_EQ(find_node(model, "choose").subgraphs.size(), 2U);
  const Node& iterator = find_node(model, "sum");
  EXPECT_EQ(model.graphs[iterator.subgraphs.at(0).graph].inputs.size(), 2U);
  EXPECT_EQ(iterator.attribute("port_map").items()[0]["layer"].as_text(), "item");
  EXPECT_EQ(iterator.attribute("back_edges").items()[0]["to-layer"].as_text(), "total");
  EXPECT_EQ(find(model.graphs[0].properties, "state")["007"].as_text(), "float32 1×1");
}

std::vector<std::string> box_labels(const Files& files) {
  Model model = open(files);
  infer_shapes(model);
  std::vector<std::string> labels;
  for (const simplify::Box& box : simplify::simplify(model, 0).boxes)
    labels.emplace_back(box.label);
  return labels;
}

TEST(OpenVinoSimplified, FoldsWeightChainsButNotState) {
  EXPECT_THAT(box_labels(convnet()), ElementsAre("Convolution", "GroupConvolution", "ReduceMean"));
  EXPECT_THAT(box_labels(control()), ::testing::Contains("ReadValue"));
}

TEST(OpenVinoOld, BlobsGetShapesAndUnreadPortsAreOutputs) {
  const Model model = open(old());
  const Graph& graph = model.graphs[0];
  const Value& weights = graph.values[find_node(model, "conv").operands().at(1)];
  EXPECT_THAT(weights.tensor->dims, ElementsAre(1, 2, 1, 2));
  EXPECT_THAT(real_values(model, "head.weights"), ElementsAre(5, 6));
  EXPECT_EQ(graph.values[graph.outputs.at(0)].name, "head");
}

}  // namespace
}  // namespace netloupe::testing::openvino
