#include "search/index.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

Model searchable_model() {
  Draft draft;
  draft.node("Conv", "stem/conv_1", {"image"}).attributes = {{"strides", Ints{2, 2}}};
  draft.node("Relu", "conv", {"stem/conv_1"});
  draft.node("Conv", "头", {"conv"});
  draft.node("Shape", "aside", {"image"}).control_inputs = {1};
  draft.value("image").type = ElementType::kUint8;
  draft.value("image").shape = shape_of({1, 3, 224, 224});
  draft.value("头").type = ElementType::kInt8;
  return draft.finish();
}

// Nodes by name, and values by "%" and their name.
std::string found_names(std::string_view query) {
  const Model model = searchable_model();
  const Graph& graph = model.graphs[0];
  SearchIndex index(model);
  std::vector<std::string> names;
  for (const Match& match : index.find(query).listed) {
    names.push_back(match.is_node ? graph.nodes[match.id].name : "%" + graph.values[match.id].name);
  }
  return join(names, " ");
}

TEST(Search, PutsExactNamesFirst) {
  EXPECT_EQ(found_names("CONV"), "conv %conv stem/conv_1 头 %stem/conv_1");
  EXPECT_EQ(found_names("  "), "");
}

TEST(Search, AndsWordsAndNarrowsByPrefix) {
  EXPECT_EQ(found_names("op:conv"), "stem/conv_1 头");
  EXPECT_EQ(found_names("op: conv stem"), "stem/conv_1");
  EXPECT_EQ(found_names("attr:strides=2,2"), "stem/conv_1");
  EXPECT_EQ(found_names("attr:stem"), "");
  EXPECT_EQ(found_names("dtype:int8"), "头 %头");
}

TEST(Search, TakesShapesAsPeopleTypeThem) {
  for (const char* shape : {"3x224", "1×3×224×224", "[1, 3, 224, 224]", "1,3"}) {
    EXPECT_EQ(found_names(shape), "%image") << shape;
  }
}

TEST(Search, TakesRegularExpressions) {
  EXPECT_EQ(found_names(R"(/conv_\d$/)"), "stem/conv_1 %stem/conv_1");
  EXPECT_EQ(found_names("name:^conv$"), "conv %conv");
  EXPECT_EQ(found_names("op:relu|shape"), "conv aside");
  EXPECT_EQ(found_names(R"(name:^\D+_1)"), "stem/conv_1 %stem/conv_1");
  EXPECT_THAT([] { found_names("/conv(/"); }, FailsWith("not a valid regular expression"));
  // These are a path and a word that is still being typed.
  EXPECT_EQ(found_names("/conv_./"), "");
  EXPECT_EQ(found_names("*conv"), "");
}

// input → first (Conv) → act (Relu) → second (Conv + ReLU6) → pool, and act → add.
Model deployed_model() {
  Draft draft;
  draft.node("Conv", "first", {"input"}).device = "NPU";
  draft.node("Relu", "conv/act", {"first"}).device = "NPU";
  Node& second = draft.node("Conv", "second", {"conv/act"});
  second.activations = {"ReLU6"};
  second.device = "NPU";
  draft.node("MaxPool", "pool_input", {"second"}).device = "CPU";
  draft.node("Add", "activation_2", {"conv/act", "input"}).name = "";
  return draft.finish();
}

std::vector<NodeId> node_ids(const std::vector<Match>& matches) {
  std::vector<NodeId> ids;
  for (const Match& match : matches) {
    if (match.is_node) ids.push_back(match.id);
  }
  return ids;
}

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Search, FindsDevicesAndShownNames) {
  const Model model = deployed_model();
  SearchIndex index(model);
  EXPECT_THAT(node_ids(index.find("NPU").listed), ElementsAre(0, 1, 2));
  EXPECT_THAT(node_ids(index.find("device:cpu").listed), ElementsAre(3));
  EXPECT_THAT(node_ids(index.find("attr:device=cpu").listed), ElementsAre(3));
  EXPECT_THAT(node_ids(index.find("activation_2").listed), ElementsAre(4));
}

TEST(Search, TakesAnOperatorInAChainAtItsWord) {
  Draft draft;
  draft.node("Conv", "first", {"input"});
  draft.node("ConvAdd", "second", {"first"});
  draft.node("Add", "third", {"second"});
  const Model model = draft.finish();
  SearchIndex index(model);
  EXPECT_THAT(node_ids(index.find("Conv > Add").listed), ElementsAre(1));
  EXPECT_THAT(node_ids(index.find("Conv > op:Add").listed), ElementsAre(0, 1));
}

TEST(Search, FindsChains) {
  const Model model = deployed_model();
  SearchIndex index(model);
  for (const char* query : {"Conv > Relu", "conv>relu", "Conv -> Relu", "Conv → op:Relu"}) {
    EXPECT_THAT(node_ids(index.find(query).listed), ElementsAre(0, 2)) << query;
    EXPECT_THAT(node_ids(index.find(query).all), ElementsAre(0, 1, 2)) << query;
  }
  EXPECT_THAT(node_ids(index.find("Conv > Relu > Pool").all), ElementsAre(2, 3));
  EXPECT_THAT(node_ids(index.find("first > * > Add").all), ElementsAre(0, 1, 4));
  EXPECT_THAT(node_ids(index.find("NPU > CPU").all), ElementsAre(2, 3));
  EXPECT_THAT(node_ids(index.find("Conv >").listed), ElementsAre(0, 2));
  // Neither a name with "conv" in it nor an activation further on makes a step.
  EXPECT_THAT(index.find("Conv > Conv").all, IsEmpty());
  EXPECT_THAT(index.find("Relu > Relu").all, IsEmpty());
  EXPECT_THAT(index.find(">").all, IsEmpty());
}

}  // namespace
}  // namespace netloupe::testing
