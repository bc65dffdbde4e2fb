#include "support/draft.h"

namespace netloupe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Builder, LinksValuesWhateverTheOrderOfNodes) {
  Draft draft;
  draft.node("Add", "sum", {"early", "early"});
  draft.node("Relu", "early", {"x"});
  const Graph graph = draft.finish().graphs[0];
  EXPECT_EQ(graph.values[0].producer, 1);
  EXPECT_THAT(graph.values[0].consumers, ElementsAre(0));
}

TEST(Builder, NamesPortsAndKeepsOmittedPositions) {
  const Operator schema{.inputs = {{"first"}, {"rest", true}, {"last"}}};
  ModelBuilder model(0);
  GraphBuilder& graph = model.add_graph("");
  const ValueId x = graph.named("x");
  Node node;
  node.schema = &schema;
  const Node& added = graph.add_node(node, {kNone, x, x, kNone, x, x});
  EXPECT_THAT(added.operands(), ElementsAre(kNone, x, x, kNone, x, x));
  EXPECT_EQ(added.inputs[1].name, "rest");
  EXPECT_THAT(added.inputs[1].values, ElementsAre(x, x));
  EXPECT_EQ(added.inputs.back().name, "last");
}

TEST(Builder, NamesEnumsAndMarksDefaultsAndDetails) {
  const Datum modes(std::vector<std::string>{"max", "mean"});
  const Operator schema{.attributes = {{.name = "mode", .enum_names = modes},
                                       {.name = "other", .enum_names = modes},
                                       {.name = "epsilon", .default_value = 1e-5},
                                       {.name = "tiling", .visible = false}}};
  Node node;
  node.schema = &schema;
  node.attributes = {{"mode", 1}, {"other", 9}, {"epsilon", 1e-5F}, {"tiling", 4}};
  ModelBuilder model(0);
  const Attributes attributes = model.add_graph("").add_node(node).attributes;
  EXPECT_EQ(attributes[0].value.as_text(), "mean");
  EXPECT_EQ(attributes[1].value.as_int(), 9);
  EXPECT_EQ(attributes[2].role, Role::kDefault);
  EXPECT_EQ(attributes[3].role, Role::kDetail);
  EXPECT_THAT(model.finish().warnings, ElementsAre(HasSubstr("unknown value 9")));
}

TEST(Builder, RefusesAnIndexThatPointsNowhere) {
  ModelBuilder model(0);
  model.add_graph("").add_node({}, {214});
  EXPECT_THAT([&] { model.finish(); }, FailsWith("graph 0: node 0: a tensor index is 214"));
}

TEST(Builder, RefusesALargeValueThatIsMentionedWithoutEnd) {
  ModelBuilder model(200'000);
  GraphBuilder& graph = model.add_graph("");
  graph.graph().inputs.assign(25'000, graph.named(std::string(100'000, 'x')));
  EXPECT_THAT([&] { model.finish(); }, FailsWith("expands past netloupe's limit"));
}

TEST(Builder, NamesTheLimitOnGraphs) {
  ModelBuilder model(1 << 30);
  for (uint64_t count = 0; count < limits::kGraphs.most; ++count) model.add_graph("");
  EXPECT_THAT([&] { model.add_graph(""); }, FailsWith("limit of 100,000 graphs"));
}

TEST(Builder, KeepsLinksWhenAnotherGraphComesFirst) {
  ModelBuilder builder(0);
  builder.add_graph("wrapper").add_node({}).subgraphs = {{"body", 2}, {"other", 1}};
  builder.add_graph("other");
  builder.open_on(builder.add_graph("real").id());
  const Model model = builder.finish();
  EXPECT_EQ(model.graphs[0].name, "real");
  const std::vector<SubgraphLink>& links = model.graphs[1].nodes[0].subgraphs;
  EXPECT_EQ(model.graphs[links[0].graph].name, "real");
  EXPECT_EQ(model.graphs[links[1].graph].name, "other");
}

TEST(Tensor, IsUnavailableIfItsShapeClaimsTooMuch) {
  EXPECT_EQ(tensor_of<float>(ElementType::kFloat32, {3}, {1, 2})->unavailable,
            "its shape needs 12 bytes, but the file has 8");
  EXPECT_THAT(tensor_of<float>(ElementType::kFloat32, {1LL << 40, 1LL << 40}, {})->unavailable,
              HasSubstr("limit"));
}

}  // namespace
}  // namespace netloupe::testing
