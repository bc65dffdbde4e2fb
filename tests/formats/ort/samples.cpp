#include "formats/ort/writer.h"

namespace netloupe::testing::ort {
namespace {

const Sample kSamples[] = {
    {"ort", convnet}, {"ort", branches}, {"ort", deferred}, {"ort", tensors}};

}  // namespace

// Its nodes are out of order, its inputs list a weight, and it declares a value that is gone.
Files convnet() {
  const std::string graph = cat(
      R"(inputs: ["image", "filters"], outputs: ["scores"], operations: [
        {name: "pool", type: "GlobalAveragePool", since_version: 1, index: 4,
         inputs: ["features"], outputs: ["pooled"]},
        {name: "stem", type: "FusedConv", domain: "com.microsoft", since_version: 1, index: 7,
         inputs: ["image", "filters", "bias"], outputs: ["features"],
         settings: [{name: "activation", type: 3, text: "LeakyRelu"},
                    {name: "activation_params", type: 6, reals: [0.25]},
                    {name: "strides", type: 7, integers: [2, 2]}]},
        {name: "flatten", type: "Flatten", since_version: 13, index: 5,
         inputs: ["pooled"], outputs: ["row"]},
        {name: "softmax", type: "Softmax", since_version: 13, index: 6,
         inputs: ["row"], outputs: ["scores"], settings: [{name: "axis", type: 2, integer: 1}]}],
      initializers: [)",
      dense("filters", 1, "2, 3, 1, 1", bytes_of<float>({1, 2, 3, 4, 5, 6})), ",",
      dense("bias", 1, "2", bytes_of<float>({0.5, -0.5})), "], declarations: [",
      declared("image", "1 3 8 8"), ",", declared("scores", "1 2"), ",", declared("gone", "1"),
      "]");
  return {{"convnet.ort", session("6", graph)}};
}

Files branches() {
  const auto branch = [](const char* role, const char* type) {
    return cat(R"({name: ")", role, R"(", type: 5, graph: {outputs: ["result"], operations: [
        {type: ")",
               type, R"(", since_version: 13, inputs: ["x"], outputs: ["result"]}]}})");
  };
  const std::string graph = cat(
      R"(inputs: ["flag", "x"], outputs: ["y"], operations: [
        {name: "choose", type: "If", since_version: 16, inputs: ["flag"], outputs: ["y"], settings: [)",
      branch("then_branch", "Abs"), ",", branch("else_branch", "Neg"), "]}], declarations: [",
      declared("x", "batch 4"), "]");
  return {{"branches.ort", session("3", graph)}};
}

Files deferred() {
  const std::string graph = cat(
      R"(inputs: ["x"], outputs: ["y"], operations: [
        {name: "up", type: "DequantizeLinear", since_version: 13, index: 3,
         inputs: ["x", "scale", ""], outputs: ["a"]},
        {name: "squash", type: "Sigmoid", since_version: 13, index: 5, inputs: ["a"], outputs: ["b"]},
        {name: "down", type: "QuantizeLinear", since_version: 13, index: 0,
         inputs: ["b", "scale"], outputs: ["c"]},
        {name: "copy", type: "Identity", since_version: 16, index: 1, inputs: ["c"], outputs: ["y"]}],
      deferred: {optimizers: [{name: "QDQSelectorActionTransformer", fusions: [
        {action: "1DQ", selection: {node_indexes: [3, 4294967295, 5, 0]},
         products: ["com.microsoft:QLinearSigmoid:1"]}]}]},
      initializers: [)",
      dense("scale", 1, "", bytes_of<float>({0.5})), "]");
  return {{"deferred.ort", session("5", graph)}};
}

Files tensors() {
  const std::string graph = cat(
      R"(inputs: ["votes"], outputs: ["votes"],
      declarations: [{name: "votes", type: {kind_type: SequenceType, kind: {item: {
        kind_type: MapType, kind: {key: 8, item: {kind_type: TensorType, kind: {element: 1}}}}}}}],
      initializers: [{name: "words", element: 8, dims: [2], strings: ["yes", "no"]},
                     {name: "far", element: 1, dims: [2], external_offset: 64},)",
      dense("nibbles", 22, "3", "\xE1\x07"), "], sparse_initializers: [{dims: [2, 2], values: ",
      dense("few", 1, "1", bytes_of<float>({9})),
      ", indices: ", dense("", 7, "1", bytes_of<int64_t>({2})), "}]");
  return {{"tensors.ort", session("4", graph)}};
}

}  // namespace netloupe::testing::ort
