#include <gmock/gmock.h>

#include "analysis/infer.h"
#include "formats/rknn/files.h"

namespace netloupe::testing::rknn {
namespace {

// Each node's output shape, with none taken from the file.
std::vector<std::string> inferred_shapes(const std::string& file) {
  Model model = open({{"model.rknn", file}});
  forget_stored_shapes(model);
  infer_shapes(model, {});
  const Graph& graph = model.graphs[0];
  std::vector<std::string> shapes;
  for (const Node& node : graph.nodes) {
    const std::optional<Shape>& shape = graph.values[node.results().front()].shape;
    shapes.push_back(shape ? shape_text(*shape) : "unknown");
  }
  return shapes;
}

TEST(RknnShapes, TurnToolkit1AttributesRound) {
  EXPECT_THAT(inferred_shapes(toolkit_1_json()),
              ::testing::ElementsAre("1×2×4×6", "1×2×2×3", "1×2×3×2", "3×4", "3×2"));
}

TEST(RknnShapes, FollowToolkit2Options) {
  EXPECT_THAT(inferred_shapes(convnet()),
              ::testing::ElementsAre("1×8×16×16", "1×8×16×16", "1×8×16×16", "1×8×16×16", "1×8×2×2",
                                     "1×10×1×1", "1×10", "1×10"));
}

}  // namespace
}  // namespace netloupe::testing::rknn
