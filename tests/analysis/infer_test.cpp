// Inference across nodes and graphs.
#include "analysis/infer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "io/error.h"
#include "sketch.h"

namespace netloupe::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Model inferred(Sketch& sketch) {
  Model model = sketch.finish();
  infer_shapes(model);
  return model;
}

std::string sizes(const Model& model, std::string_view name, GraphId graph = 0) {
  return sizes_text(value_named(model, name, graph));
}

void store(Sketch& sketch, const std::string& name, std::string_view shape) {
  sketch.graph().value(sketch.value(name)).shape = shape_from(shape);
}

void add_shape_of(Sketch& sketch, const std::string& operand) {
  sketch.node("shape", R"("type":"int64")", {operand}, {"shape"});
}

TEST(Infer, FoldsTheChainThatSplitsHeads) {
  Sketch sketch;
  add_shape_of(sketch, "x:batch,length,64");
  sketch.node("slice", R"("starts":[0],"ends":[2])", {"shape"}, {"outer"});
  sketch.node("gather", "", {"shape", "==-1"}, {"width"});
  sketch.node("elementwise", R"("operation":"div")", {"width", "==4"}, {"head"});
  sketch.node("unsqueeze", R"("axes":0)", {"head"}, {"heads"});
  sketch.node("concat", "", {"outer", "=-1", "heads"}, {"target"});
  sketch.node("reshape", R"("shape":"$1")", {"x", "target"});
  const Model model = inferred(sketch);
  EXPECT_EQ(sizes(model, "y"), "batch,length,4,16");
  EXPECT_TRUE(value_named(model, "y").inferred);
  EXPECT_FALSE(value_named(model, "x").inferred);
}

TEST(Infer, FoldsThroughRealNumbersAndChoices) {
  Sketch sketch;
  add_shape_of(sketch, "x:n,7");
  sketch.node("identity", R"("type":"float32")", {"shape"}, {"reals"});
  sketch.node("elementwise", R"("operation":"mul")", {"reals", "=2.0,0.5"}, {"scaled"});
  sketch.node("identity", R"("type":"int64")", {"scaled"}, {"sizes"});
  sketch.node("elementwise", R"("operation":"equal","type":"bool")", {"sizes", "==-1"}, {"open"});
  sketch.node("elementwise", R"("operation":"where","type":"$1")", {"open", "==1", "sizes"}, {"s"});
  sketch.node("fill", R"("shape":"$0")", {"s"});
  EXPECT_EQ(sizes(inferred(sketch), "y"), "2*n,3");
}

TEST(Infer, LeavesElementsThatWouldWrapUnknown) {
  Sketch sketch;
  sketch.node("identity", R"("type":"uint8")", {"=300,3"}, {"narrow"});
  sketch.node("fill", R"("shape":"$0")", {"narrow"});
  EXPECT_EQ(sizes(inferred(sketch), "y"), "?,3");
}

TEST(Infer, KeepsStoredSizesAndCarriesThemOn) {
  Sketch sketch;
  sketch.node("same", "", {"x:2,3,4"}, {"stored"});
  sketch.node("same", "", {"stored"});
  store(sketch, "stored", "9,open,?");
  Model model = inferred(sketch);
  EXPECT_EQ(sizes(model, "y"), "9,3,4");

  forget_stored_shapes(model);
  EXPECT_EQ(sizes(model, "stored"), "*");
  infer_shapes(model);
  EXPECT_EQ(sizes(model, "y"), "2,3,4");
}

TEST(Infer, TakesInputSizesAndUndoesThem) {
  Sketch sketch;
  sketch.node("flatten", "", {"x:batch,3,?"});
  sketch.node("", "", {"y"}, {"z"});
  store(sketch, "z", "batch,10");
  Model model = sketch.finish();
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
  Sketch sketch;
  sketch.node("same", "", {"x:batch,3"});
  Model model = sketch.finish();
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
  Sketch sketch;
  sketch.node("transpose", "", {"first"}, {"second"});
  sketch.node("same", "", {"x:2,3"}, {"first"});
  sketch.node("elementwise", "", {"x", "back"}, {"forth"});
  sketch.node("same", "", {"forth"}, {"back"});
  const Model model = inferred(sketch);
  EXPECT_EQ(sizes(model, "second"), "3,2");
  EXPECT_EQ(sizes(model, "back"), "*");
}

TEST(Infer, LetsALoweringTrackLayoutsAndShapeConstants) {
  Sketch sketch;
  sketch.node("same", "", {"x:2,3"}, {"first"});
  sketch.node("same", "", {"first", "w~*"});
  Model model = sketch.finish();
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
  Sketch sketch;
  for (const int axis : {0, 1}) {
    Node& call = sketch.node("call", "", {"x:2,3,4"}, {cat("y", axis)});
    call.subgraphs = {{"function", 1}};
    add(call.attributes, "along", axis);
  }
  sketch.begin_graph(GraphKind::kFunction);
  add(sketch.node("concat", R"("axis":"@")", {"a:*", "a"}).attributes, "axis", "@along");
  sketch.output("y");
  const Model model = inferred(sketch);
  EXPECT_EQ(sizes(model, "y0"), "4,3,4");
  EXPECT_EQ(sizes(model, "y1"), "2,6,4");
  EXPECT_EQ(sizes(model, "y", 1), "?,?,4");
}

TEST(Infer, JoinsBranchesUnlessTheConditionIsKnown) {
  for (const auto& [condition, expected] :
       {std::pair{"c:", "?,3"}, std::pair{"==1", "2,3"}, std::pair{"==0", "4,3"}}) {
    Sketch sketch;
    const ValueId outer = sketch.value("x:2,3");
    Node& node = sketch.node("if", "", {condition});
    node.subgraphs = {{"else_branch", 2}, {"then_branch", 1}};
    node.inputs.push_back({"captured", {outer}, true});
    for (const Texts& operands : {Texts{"x"}, Texts{"x", "x"}}) {
      sketch.begin_graph(GraphKind::kSubgraph);
      sketch.node("concat", "", operands);
      sketch.graph().value(sketch.value("x")).captured = true;
      sketch.output("y");
    }
    EXPECT_EQ(sizes(inferred(sketch), "y"), expected);
  }
}

TEST(Infer, KeepsOnlyWhatEveryTurnOfALoopKeeps) {
  Sketch sketch;
  sketch.node("loop", "", {"==5", "", "x:1,3"}, {"last", "all"}).subgraphs = {{"body", 1}};
  sketch.begin_graph(GraphKind::kSubgraph);
  sketch.value("turn:*");
  sketch.output("go:*");
  sketch.node("concat", "", {"carried:*", "carried"}, {"grown"});
  sketch.node("reduce", R"("axes":0)", {"grown"}, {"total"});
  sketch.output("grown");
  sketch.output("total");
  const Model model = inferred(sketch);
  EXPECT_EQ(sizes(model, "last"), "?,3");
  EXPECT_EQ(sizes(model, "all"), "?,3");
  EXPECT_EQ(sizes(model, "grown", 1), "?,3");
}

TEST(Infer, ClaimsNothingInAFunctionThatCallsItself) {
  Sketch sketch;
  sketch.node("call", "", {"x:2"}).subgraphs = {{"function", 1}};
  sketch.begin_graph(GraphKind::kFunction);
  sketch.node("concat", "", {"a:*", "a"}, {"twice"});
  sketch.node("call", "", {"twice"}).subgraphs = {{"function", 1}};
  sketch.output("y");
  const Model model = inferred(sketch);
  EXPECT_EQ(sizes(model, "y"), "*");
  EXPECT_EQ(sizes(model, "twice", 1), "*");
}

TEST(Infer, GivesUpOnABillionCalls) {
  Sketch sketch;
  for (GraphId callee = 1; callee <= 30; ++callee) {
    sketch.node("call", "", {callee == 1 ? "x:2" : "x:*"}, {"half"}).subgraphs = {{"f", callee}};
    sketch.node("call", "", {"half"}).subgraphs = {{"f", callee}};
    sketch.output("y");
    sketch.begin_graph(GraphKind::kFunction);
  }
  sketch.output("x:*");
  EXPECT_EQ(sizes(inferred(sketch), "y"), "*");
}

}  // namespace
}  // namespace netloupe::testing
