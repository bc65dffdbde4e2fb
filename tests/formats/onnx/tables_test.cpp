// Users' tables over ONNX's, and what the built-in one says of costs.
#include <gmock/gmock.h>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "formats/onnx/writer.h"
#include "support/sample.h"

namespace netloupe::testing::onnx {
namespace {

Model one_node(const std::string& type, const std::string& domain, const std::string& attributes,
               const std::vector<UserTable>& tables = {}) {
  const std::string graph = node(type, "n", {"x"}, {"y", "z"}, bytes(7, domain) + attributes) +
                            input("x", tensor_type(kFloat, {1, 4})) + output("y");
  Model opened = open({{"net.onnx", model(graph, bytes(8, opset(domain, 1)))}}, tables);
  infer_shapes(opened);
  return opened;
}

TEST(OnnxTables, AUsersEntryWithoutADomainServesAny) {
  for (const std::string type : {"Sharpen", "Gelu", "BiasGelu"}) {
    EXPECT_EQ(one_node(type, "acme", "").graphs[0].nodes[0].schema, nullptr);
    const Model opened = one_node(
        type, "acme", "", {{"mine.json", R"([{"name": ")" + type + R"(", "kind": "tanh"}])"}});
    EXPECT_EQ(canonical_ops(opened, 0)[0].op, ops::Op::kTanh) << type;
    EXPECT_THAT(opened.warnings, ::testing::IsEmpty());
  }
}

TEST(OnnxTables, AMisspeltParameterIsAWarning) {
  const Model opened = one_node(
      "Relu", "acme", "", {{"mine.json", R"([{"name": "Conv", "parameters": {"stride": 2}}])"}});
  EXPECT_THAT(
      opened.warnings,
      ::testing::Contains(
          R"(mine.json, entry "Conv": "convolution" has no parameter "stride". Did you mean "strides"?)"));
}

TEST(OnnxTables, WeightsInAttributesAreParameters) {
  const auto floats = [](const std::string& name, size_t count) {
    return attribute(name, 6, bytes(7, bytes_of(std::vector<float>(count, 0.5))));
  };
  const Model opened = one_node("LinearClassifier", "ai.onnx.ml",
                                ints_attribute("classlabels_ints", {0, 1, 2}) +
                                    floats("coefficients", 12) + floats("intercepts", 3));
  const Cost cost = node_costs(opened)[0][0];
  EXPECT_EQ(cost.parameters, 15);
  EXPECT_EQ(cost.macs, 12);
  EXPECT_EQ(cost.output_bytes, sizeof(int64_t) + (3 * sizeof(float)));
}

}  // namespace
}  // namespace netloupe::testing::onnx
