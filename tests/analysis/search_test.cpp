#include "analysis/search.h"

#include "analysis/trace.h"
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
  for (const Match& match : index.find(query)) {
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

TEST(Trace, FollowsDataAndControlEdges) {
  using ::testing::ElementsAre;
  const Model model = searchable_model();
  EXPECT_THAT(trace(model.graphs[0], 2, true).nodes, ElementsAre(0, 1, 2));
  EXPECT_THAT(trace(model.graphs[0], 1, false).nodes, ElementsAre(1, 2, 3));
  EXPECT_THAT(trace(model.graphs[0], 1, true).values, ElementsAre(0, 1));
}

}  // namespace
}  // namespace netloupe::testing
