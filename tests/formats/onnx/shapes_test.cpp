// ONNX's table and lowering, on single nodes.
#include <gtest/gtest.h>

#include "analysis/infer.h"
#include "formats/onnx/onnx.h"
#include "formats/reader/asset.h"

namespace netloupe::onnx {
namespace {

// The shapes of the node's outputs, given inputs of these shapes. "ms." is com.microsoft.
std::string output_shapes(std::string_view type, int64_t opset, const std::vector<Ints>& inputs,
                          Attributes attributes, size_t output_count = 1) {
  static const OperatorTable kTable = [] {
    OperatorTable table;
    table.load(asset("onnx.json"));
    return table;
  }();
  ModelBuilder builder(1 << 20);
  GraphBuilder& graph = builder.add_graph("");
  std::vector<ValueId> operands;
  for (const Ints& sizes : inputs) {
    operands.push_back(graph.add_value({}));
    graph.value(operands.back()).shape = shape_of(sizes);
  }
  std::vector<ValueId> results(output_count);
  for (ValueId& result : results) result = graph.add_value({});
  Node node;
  const bool is_contributed = type.starts_with("ms.");
  node.type = type.substr(is_contributed ? 3 : 0);
  node.domain = is_contributed ? "com.microsoft" : "";
  node.schema = kTable.find(node.type, node.domain, opset);
  node.attributes = std::move(attributes);
  graph.add_node(std::move(node), operands, results);

  Model model = builder.finish();
  model.lower = kFormat.lower;
  infer_shapes(model);
  std::vector<std::string> shapes;
  for (const ValueId id : results) {
    const std::optional<Shape>& shape = model.graphs[0].values[id].shape;
    shapes.push_back(shape ? shape_text(*shape) : "unknown");
  }
  return join(shapes, " ");
}

TEST(OnnxShapes, DependOnTheOpset) {
  EXPECT_EQ(output_shapes("Add", 6, {{2, 3, 4}, {3}}, {{"axis", 1}}), "2×3×4");
  EXPECT_EQ(output_shapes("Add", 21, {{3, 1}, {4}}, {}), "3×4");
  EXPECT_EQ(output_shapes("Unsqueeze", 11, {{3}}, {{"axes", Ints{0}}}), "1×3");
}

TEST(OnnxShapes, ComeFromTheTable) {
  EXPECT_EQ(output_shapes("Conv", 13, {{1, 3, 9, 9}, {4, 3, 3, 3}},
                          {{"strides", Ints{2, 2}}, {"auto_pad", "SAME_UPPER"}}),
            "1×4×5×5");
  EXPECT_EQ(output_shapes("LSTM", 14, {{5, 1, 3}, {2, 16, 3}, {2, 16, 4}}, {}, 2), "5×2×1×4 2×1×4");
}

TEST(OnnxShapes, ComeFromTheLowering) {
  EXPECT_EQ(output_shapes("LayerNormalization", 17, {{2, 3, 4}, {3, 4}}, {{"axis", -2}}, 2),
            "2×3×4 2×1×1");
  EXPECT_EQ(output_shapes("Attention", 23, {{1, 5, 32}, {1, 7, 16}, {1, 7, 6}},
                          {{"q_num_heads", 4}, {"kv_num_heads", 2}}, 2),
            "1×5×12 1×2×7×8");
  EXPECT_EQ(output_shapes("Constant", 21, {}, {{"value_int", "@axis"}}), "scalar");
}

TEST(OnnxShapes, CoverEarlyAndContributedOperators) {
  EXPECT_EQ(output_shapes("ImageScaler", 7, {{1, 3, 8, 8}}, {}), "1×3×8×8");
  EXPECT_EQ(output_shapes("Crop", 7, {{1, 3, 10, 20}}, {{"border", Ints{1, 2, 3, 4}}}), "1×3×4×16");
  EXPECT_EQ(output_shapes("ms.Attention", 1, {{2, 5, 8}, {8, 24}, {24}}, {{"num_heads", 2}}, 2),
            "2×5×8 2×2×2×5×4");
  EXPECT_EQ(output_shapes("ms.MultiHeadAttention", 1, {{2, 5, 8}, {2, 7, 8}, {2, 7, 4}},
                          {{"num_heads", 2}}, 2),
            "2×5×4 2×2×7×4");
  EXPECT_EQ(output_shapes("DFT", 17, {{1, 10, 6, 1}}, {{"onesided", 1}}), "1×6×6×2");
}

TEST(OnnxShapes, AreUnknownWhereTheRuntimeAndTheSpecificationDiffer) {
  const Attributes same{{"auto_pad", "SAME_UPPER"}, {"strides", Ints{2, 2}}};
  EXPECT_EQ(output_shapes("ConvTranspose", 21, {{1, 1, 8, 8}, {1, 1, 1, 1}}, same), "1×1×?×?");
  EXPECT_EQ(output_shapes("ConvTranspose", 21, {{1, 1, 8, 8}, {1, 1, 2, 2}}, same), "1×1×16×16");
  EXPECT_EQ(output_shapes(
                "MaxPool", 21, {{1, 1, 9}},
                {{"auto_pad", "SAME_UPPER"}, {"kernel_shape", Ints{3}}, {"dilations", Ints{2}}}),
            "1×1×?");
}

}  // namespace
}  // namespace netloupe::onnx
