// What becomes of stored shapes and of costs when the user gives sizes, or leaves the batch open.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "model_writer.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

void store_shape(ModelWriter& writer, const std::string& name, std::string_view sizes) {
  writer.graph().value(writer.value(name)).shape = shape_from(sizes);
}

std::string sizes_of_value(const Model& model, std::string_view name) {
  return sizes_text(value_named(model, name));
}

TEST(InputSizes, DropTheStoredSizesThatTheyOutdate) {
  ModelWriter writer;
  writer.node("convolution", R"("pads":1)", {"x:n,3,32,32", "w~8,3,3,3"}, {"a"});
  writer.node("", "", {"x"}, {"custom"});
  store_shape(writer, "a", "1,8,32,32");
  store_shape(writer, "custom", "1,5");
  Model model = writer.finish();

  infer_shapes(model, {{"x", shape_from("4,3,32,32")}});
  EXPECT_EQ(sizes_of_value(model, "a"), "4,8,32,32");
  EXPECT_EQ(node_costs(model)[0][0].macs, 4 * 8 * 32 * 32 * 27);
  EXPECT_EQ(sizes_of_value(model, "custom"), "?,?");

  infer_shapes(model, {{"x", shape_from("1,3,32,32")}});
  EXPECT_EQ(sizes_of_value(model, "custom"), "1,5");
}

TEST(InputSizes, AreRefusedIfTheyCannotHoldAndChangeNothing) {
  ModelWriter writer;
  writer.node("add", "", {"a:1,length", "b:1,length", "c:1,?"}).name = "sum";
  Model model = writer.finish();
  infer_shapes(model, {{"a", shape_from("1,8")}});
  const auto giving = [&](const char* first, const char* name, const char* second) {
    return [=, &model] {
      infer_shapes(model, {{"a", shape_from(first)}, {name, shape_from(second)}});
    };
  };
  EXPECT_THAT(giving("1,0", "b", "1,0"), FailsWith("at least 1"));
  EXPECT_THAT(giving("1,4", "b", "1,5"),
              FailsWith(R"("length" can't be both 4 in input "a" and 5)"));
  EXPECT_THAT(giving("1,4", "c", "1,5"),
              FailsWith(R"(don't fit add "sum": the shapes 1×4 and 1×5)"));
  EXPECT_EQ(sizes_of_value(model, "y"), "1,8");
}

TEST(InputSizes, ASymbolThatIsDigitsLooksDifferentFromTheNumber) {
  EXPECT_EQ(shape_text({{.symbol = "1"}, {.size = 1}}), "\"1\"×1");
}

TEST(CostsPerImage, TakeAnOpenBatchAsOneWhateverTheFileCallsItLater) {
  for (const std::string batch : {"batch", "?"}) {
    ModelWriter writer;
    writer.node("relu", "", {"x:" + batch + ",8"}, {"a"});
    store_shape(writer, "a", "unk__7,8");
    writer.node("dense", "", {"a", "w~3,8"});
    Model model = writer.finish();
    infer_shapes(model);
    EXPECT_TRUE(costs_are_per_image(model));
    EXPECT_EQ(node_costs(model)[0][1].macs, 24);
    EXPECT_EQ(node_costs(model)[0][1].output_bytes, 12);
  }
}

TEST(CostsPerImage, DoNotTakeALengthForABatch) {
  ModelWriter writer;
  writer.node("dense", "", {"x:seq_len,8", "w~3,8"});
  Model model = writer.finish();
  infer_shapes(model);
  EXPECT_EQ(node_costs(model)[0][0].macs, std::nullopt);
}

TEST(CostsOfFunctions, CountOncePerCall) {
  ModelWriter writer;
  writer.node("call", "", {"x:1,8"}, {"a"}).subgraphs.push_back({"function", 1});
  writer.node("call", "", {"z:5,8"}, {"b"}).subgraphs.push_back({"function", 1});
  writer.begin_graph(GraphKind::kFunction);
  writer.node("dense", "", {"rows:*", "w~3,8"});
  writer.output("y");
  Model model = writer.finish();
  infer_shapes(model);
  const std::vector<std::vector<Cost>> costs = node_costs(model);
  EXPECT_EQ(costs[0][0].macs, 0);
  EXPECT_EQ(costs[1][0].macs, (1 + 5) * 24);
  EXPECT_EQ(costs[1][0].parameters, 24);
}

TEST(CostsOfCompiledParts, AreUnknown) {
  ModelWriter writer;
  writer.node("compiled", R"("weights":[])", {"commands~100", "x:1,8"});
  Model model = writer.finish();
  infer_shapes(model);
  EXPECT_EQ(node_costs(model)[0][0].parameters, std::nullopt);
  EXPECT_EQ(node_costs(model)[0][0].macs, std::nullopt);
}

}  // namespace
}  // namespace netloupe::testing
