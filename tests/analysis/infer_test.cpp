// Inference across nodes and graphs.
#include "analysis/infer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "io/error.h"
#include "model_writer.h"

namespace netloupe::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Model inferred(ModelWriter& writer) {
  Model model = writer.finish();
  infer_shapes(model);
  return model;
}

std::string sizes(const Model& model, std::string_view name, GraphId graph = 0) {
  return sizes_text(value_named(model, name, graph));
}

void store(ModelWriter& writer, const std::string& name, std::string_view shape) {
  writer.graph().value(writer.value(name)).shape = shape_from(shape);
}

void add_shape_of(ModelWriter& writer, const std::string& operand) {
  writer.node("shape", R"("type":"int64")", {operand}, {"shape"});
}

TEST(Infer, FoldsTheChainThatSplitsHeads) {
  ModelWriter writer;
  add_shape_of(writer, "x:batch,length,64");
  writer.node("slice", R"("starts":[0],"ends":[2])", {"shape"}, {"outer"});
  writer.node("gather", "", {"shape", "==-1"}, {"width"});
  writer.node("elementwise", R"("operation":"div")", {"width", "==4"}, {"head"});
  writer.node("unsqueeze", R"("axes":0)", {"head"}, {"heads"});
  writer.node("concat", "", {"outer", "=-1", "heads"}, {"target"});
  writer.node("reshape", R"("shape":"$1")", {"x", "target"});
  const Model model = inferred(writer);
  EXPECT_EQ(sizes(model, "y"), "batch,length,4,16");
  EXPECT_TRUE(value_named(model, "y").inferred);
  EXPECT_FALSE(value_named(model, "x").inferred);
}

TEST(Infer, FoldsThroughRealNumbersAndChoices) {
  ModelWriter writer;
  add_shape_of(writer, "x:n,7");
  writer.node("identity", R"("type":"float32")", {"shape"}, {"reals"});
  writer.node("elementwise", R"("operation":"mul")", {"reals", "=2.0,0.5"}, {"scaled"});
  writer.node("identity", R"("type":"int64")", {"scaled"}, {"sizes"});
  writer.node("elementwise", R"("operation":"equal","type":"bool")", {"sizes", "==-1"}, {"open"});
  writer.node("elementwise", R"("operation":"where","type":"$1")", {"open", "==1", "sizes"}, {"s"});
  writer.node("fill", R"("shape":"$0")", {"s"});
  EXPECT_EQ(sizes(inferred(writer), "y"), "2*n,3");
}

TEST(Infer, LeavesElementsThatWouldWrapUnknown) {
  ModelWriter writer;
  writer.node("identity", R"("type":"uint8")", {"=300,3"}, {"narrow"});
  writer.node("fill", R"("shape":"$0")", {"narrow"});
  EXPECT_EQ(sizes(inferred(writer), "y"), "?,3");
}

TEST(Infer, KeepsStoredSizesAndCarriesThemOn) {
  ModelWriter writer;
  writer.node("same", "", {"x:2,3,4"}, {"stored"});
  writer.node("same", "", {"stored"});
  store(writer, "stored", "9,open,?");
  Model model = inferred(writer);
  EXPECT_EQ(sizes(model, "y"), "9,3,4");

  forget_stored_shapes(model);
  EXPECT_EQ(sizes(model, "stored"), "*");
  infer_shapes(model);
  EXPECT_EQ(sizes(model, "y"), "2,3,4");
}

TEST(Infer, TakesInputSizesAndUndoesThem) {
  ModelWriter writer;
  writer.node("flatten", "", {"x:batch,3,?"});
  writer.node("", "", {"y"}, {"z"});
  store(writer, "z", "batch,10");
  Model model = writer.finish();
  infer_shapes(model, {{"x", shape_from("2,3,5")}});
  EXPECT_EQ(sizes(model, "y"), "2,15");
  EXPECT_EQ(sizes(model, "z"), "2,10");
  infer_shapes(model, {{"x", shape_from("4,3,1")}});
  EXPECT_EQ(sizes(model, "y"), "4,3");
  infer_shapes(model);
  EXPECT_EQ(sizes(model, "x"), "batch,3,?");
  EXPECT_EQ(sizes(model, "y"), "batch,?");
  EXPECT_FALSE(value_named(model, "z").inferred);
}

TEST(Infer, RefusesInputSizesThatDoNotFitAndChangesNothing) {
  ModelWriter writer;
  writer.node("same", "", {"x:batch,3"});
  Model model = writer.finish();
  infer_shapes(model, {{"x", shape_from("2,3")}});
  const auto expect_refusal = [&](const char* name, const char* shape, const char* message) {
    EXPECT_THAT([&] { infer_shapes(model, {{name, shape_from(shape)}}); },
                ThrowsMessage<Error>(HasSubstr(message)));
  };
  expect_refusal("image", "2,3", "has no input");
  expect_refusal("x", "2,3,4", "its rank is 2");
  expect_refusal("x", "2,4", "axis 1 is fixed at 3");
  expect_refusal("x", "9000000000000000000,3", "too many elements");
  EXPECT_EQ(sizes(model, "y"), "2,3");
}

TEST(Infer, SortsNodesAndSurvivesCycles) {
  ModelWriter writer;
  writer.node("transpose", "", {"first"}, {"second"});
  writer.node("same", "", {"x:2,3"}, {"first"});
  writer.node("elementwise", "", {"x", "back"}, {"forth"});
  writer.node("same", "", {"forth"}, {"back"});
  const Model model = inferred(writer);
  EXPECT_EQ(sizes(model, "second"), "3,2");
  EXPECT_EQ(sizes(model, "back"), "*");
}

TEST(Infer, LetsALoweringTrackLayoutsAndShapeConstants) {
  ModelWriter writer;
  writer.node("same", "", {"x:2,3"}, {"first"});
  writer.node("same", "", {"first", "w~*"});
  Model model = writer.finish();
  model.lower = [](const Graph& graph, const Node& node, OpSpec& spec) {
    set(spec.parameters, "output_layout", "NC");
    if (graph.values[node.operands()[0]].layout != "NC") return;
    spec.kind = "matmul";
    set(spec.parameters, "constant_shape", List{1, "#0[1]", 5});
  };
  infer_shapes(model);
  EXPECT_EQ(sizes(model, "w"), "3,5");
  EXPECT_EQ(sizes(model, "y"), "2,5");
  forget_stored_shapes(model);
  EXPECT_EQ(value_named(model, "y").layout, "");
  EXPECT_EQ(sizes(model, "w"), "*");
}

TEST(Infer, FollowsEachCallOfAFunction) {
  ModelWriter writer;
  for (const int axis : {0, 1}) {
    Node& call = writer.node("call", "", {"x:2,3,4"}, {cat("y", axis)});
    call.subgraphs = {{"function", 1}};
    add(call.attributes, "along", axis);
  }
  writer.begin_graph(GraphKind::kFunction);
  add(writer.node("concat", R"("axis":"@")", {"a:*", "a"}).attributes, "axis", "@along");
  writer.output("y");
  const Model model = inferred(writer);
  EXPECT_EQ(sizes(model, "y0"), "4,3,4");
  EXPECT_EQ(sizes(model, "y1"), "2,6,4");
  EXPECT_EQ(sizes(model, "y", 1), "?,?,4");
}

TEST(Infer, JoinsBranchesUnlessTheConditionIsKnown) {
  for (const auto& [condition, expected] :
       {std::pair{"c:", "?,3"}, std::pair{"==1", "2,3"}, std::pair{"==0", "4,3"}}) {
    ModelWriter writer;
    const ValueId outer = writer.value("x:2,3");
    Node& node = writer.node("if", "", {condition});
    node.subgraphs = {{"else_branch", 2}, {"then_branch", 1}};
    node.inputs.push_back({"captured", {outer}, true});
    for (const Texts& operands : {Texts{"x"}, Texts{"x", "x"}}) {
      writer.begin_graph(GraphKind::kSubgraph);
      writer.node("concat", "", operands);
      writer.graph().value(writer.value("x")).captured = true;
      writer.output("y");
    }
    EXPECT_EQ(sizes(inferred(writer), "y"), expected);
  }
}

TEST(Infer, KeepsOnlyWhatEveryTurnOfALoopKeeps) {
  ModelWriter writer;
  writer.node("loop", "", {"==5", "", "x:1,3"}, {"last", "all"}).subgraphs = {{"body", 1}};
  writer.begin_graph(GraphKind::kSubgraph);
  writer.value("turn:*");
  writer.output("go:*");
  writer.node("concat", "", {"carried:*", "carried"}, {"grown"});
  writer.node("reduce", R"("axes":0)", {"grown"}, {"total"});
  writer.output("grown");
  writer.output("total");
  const Model model = inferred(writer);
  EXPECT_EQ(sizes(model, "last"), "?,3");
  EXPECT_EQ(sizes(model, "all"), "?,3");
  EXPECT_EQ(sizes(model, "grown", 1), "?,3");
}

TEST(Infer, ClaimsNothingInAFunctionThatCallsItself) {
  ModelWriter writer;
  writer.node("call", "", {"x:2"}).subgraphs = {{"function", 1}};
  writer.begin_graph(GraphKind::kFunction);
  writer.node("concat", "", {"a:*", "a"}, {"twice"});
  writer.node("call", "", {"twice"}).subgraphs = {{"function", 1}};
  writer.output("y");
  const Model model = inferred(writer);
  EXPECT_EQ(sizes(model, "y"), "*");
  EXPECT_EQ(sizes(model, "twice", 1), "*");
}

TEST(Infer, GivesUpOnABillionCalls) {
  ModelWriter writer;
  for (GraphId callee = 1; callee <= 30; ++callee) {
    writer.node("call", "", {callee == 1 ? "x:2" : "x:*"}, {"half"}).subgraphs = {{"f", callee}};
    writer.node("call", "", {"half"}).subgraphs = {{"f", callee}};
    writer.output("y");
    writer.begin_graph(GraphKind::kFunction);
  }
  writer.output("x:*");
  EXPECT_EQ(sizes(inferred(writer), "y"), "*");
}

}  // namespace
}  // namespace netloupe::testing
