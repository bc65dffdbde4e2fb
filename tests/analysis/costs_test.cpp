#include "analysis/costs.h"

#include <gtest/gtest.h>

#include "analysis/infer.h"
#include "io/text.h"
#include "model_writer.h"

namespace netloupe::testing {
namespace {

// Each node's "parameters weight_bytes macs output_bytes".
Texts costs_of(ModelWriter& writer) {
  Model model = writer.finish();
  infer_shapes(model);
  const auto text = [](const std::optional<uint64_t>& count) { return count ? cat(*count) : "?"; };
  Texts rows;
  for (const std::vector<Cost>& graph : node_costs(model)) {
    for (const Cost& cost : graph) {
      rows.push_back(cat(text(cost.parameters), " ", text(cost.weight_bytes), " ", text(cost.macs),
                         " ", text(cost.output_bytes)));
    }
  }
  return rows;
}

std::string cost_of(const std::string& kind, const std::string& parameters, const Texts& operands) {
  ModelWriter writer;
  writer.node(kind, parameters, operands);
  return costs_of(writer)[0];
}

TEST(Costs, CountLayers) {
  EXPECT_EQ(cost_of("convolution", R"("pads":1)", {"x:1,3,224,224", "w~64,3,3,3", "b~64"}),
            "1792 7168 86704128 12845056");
  EXPECT_EQ(cost_of("convolution", R"("layout":"NHWC","weight_layout":"IHWO")",
                    {"x:1,4,4,8", "w~1,3,3,8"}),
            "72 288 288 128");
  EXPECT_EQ(cost_of("convolution", R"("transposed":1,"weight_layout":"IOHW","strides":2)",
                    {"x:1,4,3,3", "w~4,5,2,2"}),
            "80 320 720 720");
  EXPECT_EQ(
      cost_of("convolution", R"("pool_kernel":2,"pool_strides":2)", {"x:1,1,28,28", "w~6,1,5,5"}),
      "150 600 86400 3456");
  EXPECT_EQ(cost_of("dense", "", {"x:2,8", "w~3,8", "b~3"}), "27 108 48 24");
  EXPECT_EQ(cost_of("dense", R"("units":3,"weight_count":[8,3])", {"x:2,8", "w~3,1"}),
            "24 12 48 24");
  EXPECT_EQ(cost_of("matmul", "", {"a:5,2,3", "b:3,4"}), "0 0 120 160");
  EXPECT_EQ(cost_of("einsum", R"("equation":"ij,jk")", {"a:2,3", "b:3,4"}), "0 0 24 32");
  EXPECT_EQ(cost_of("recurrent", "", {"x:5,1,3", "w~1,8,3", "r~1,8,2", "b~1,16"}), "56 224 200 ?");
}

TEST(Costs, TellUnknownFromNone) {
  EXPECT_EQ(cost_of("dense", "", {"x:1,length,8", "w~3,8"}), "24 96 ? ?");
  EXPECT_EQ(cost_of("dense", "", {"x:1,8", "w~*"}), "? ? ? ?");
  EXPECT_EQ(cost_of("", "", {"x:8", "w~8"}), "8 32 ? ?");
  EXPECT_EQ(cost_of("", "", {"x:8"}), "? ? ? ?");
  EXPECT_EQ(cost_of("same", "", {"x:8"}), "0 0 0 32");
}

TEST(Costs, AreUnknownWhereAFileStoresNoEdges) {
  ModelWriter writer;
  writer.node("same", "", {}, {});
  writer.graph().graph().order_only = true;
  EXPECT_EQ(costs_of(writer), Texts{"? ? ? ?"});
}

TEST(Costs, LeaveOutShapesAndCoefficients) {
  EXPECT_EQ(cost_of("reshape", R"("shape":"$1")", {"x:6", "=2,3"}), "0 0 0 24");
  EXPECT_EQ(cost_of("resize", R"("scales":"$1")", {"x:1,1,1", "=1.0,1.0,2.0"}), "0 0 0 8");
  EXPECT_EQ(cost_of("elementwise", "", {"x:2", "==0.5"}), "0 0 0 8");
  EXPECT_EQ(cost_of("elementwise", "", {"x:2", "=0.5,0.25"}), "2 8 0 8");
}

TEST(Costs, CountWeightsOnceAtTheirFirstLayer) {
  ModelWriter writer;
  writer.node("convert", "", {"w~3,3", "scales~3"}, {"real"});
  writer.node("transpose", "", {"real"}, {"turned"});
  writer.node("matmul", "", {"x:1,3", "turned"}, {"first"});
  writer.node("matmul", "", {"first", "w"});
  EXPECT_EQ(costs_of(writer), (Texts{"0 0 0 36", "0 0 0 36", "9 36 9 12", "0 0 9 12"}));
}

TEST(Costs, CountTheSameBytesOnceAcrossGraphs) {
  const Range file = Range::of_text(std::string(8, '\0'));
  ModelWriter writer;
  for (const uint64_t offset : {0, 0, 4}) {
    const ValueId weights = writer.value("w");
    set_tensor(writer.graph().value(weights),
               seal({ElementType::kInt8, {2, 2}, file.slice(offset, 4, "weights")}));
    writer.node("dense", "", {"x:1,2", "w"});
    writer.begin_graph(GraphKind::kMain);
  }
  EXPECT_EQ(costs_of(writer), (Texts{"4 4 4 8", "0 0 4 8", "4 4 4 8"}));
}

TEST(Costs, Saturate) {
  const std::string huge = "1099511627776,1099511627776";
  const std::string most = cat(UINT64_MAX);
  EXPECT_EQ(cost_of("matmul", "", {"a~" + huge, "b~" + huge}), join(Texts(4, most), " "));
}

}  // namespace
}  // namespace netloupe::testing
