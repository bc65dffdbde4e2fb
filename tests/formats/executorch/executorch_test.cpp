#include <gmock/gmock.h>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "formats/executorch/writer.h"

namespace netloupe::testing::executorch {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<std::string> names(const Graph& graph, const std::vector<ValueId>& ids) {
  std::vector<std::string> found;
  for (const ValueId id : ids) found.push_back(id == kNone ? "" : graph.values[id].name);
  return found;
}

TEST(ExecuTorch, ChannelsLastWeightsShowInTheirLogicalOrder) {
  const Floats weights = real_numbers(open(convnet()), "value_1");
  EXPECT_THAT(Floats(weights.begin(), weights.begin() + 9), ElementsAre(0, 2, 4, 6, 1, 3, 5, 7, 8));
}

TEST(ExecuTorch, AReshapeWithoutAnInstructionKeepsItsEdge) {
  const Model model = open(convnet());
  const Value& view = find_value(model, "value_12");
  EXPECT_EQ(model.graphs[0].nodes[view.producer].type, "aten::relu.out");
  EXPECT_EQ(shape_text(*view.shape), "1×12");
}

TEST(ExecuTorch, AReshapeWithoutAnInstructionTakesNoMemory) {
  Model model = open(convnet());
  infer_shapes(model);
  EXPECT_EQ(node_costs(model)[0][1].output_bytes, 12 * sizeof(float));
}

TEST(ExecuTorch, TheTableFindsTheShapesThatTheFileStores) {
  Model model = open(convnet());
  for (const char* name : {"value_10", "value_11", "output_0"}) {
    const_cast<Value&>(find_value(model, name)).shape.reset();
  }
  infer_shapes(model);
  EXPECT_EQ(shape_text(*find_value(model, "value_11").shape), "1×3×2×2");
  EXPECT_EQ(shape_text(*find_value(model, "output_0").shape), "1×2");
}

TEST(ExecuTorch, MethodsWithoutInstructionsAreMetadata) {
  const Model model = open(convnet());
  EXPECT_EQ(model.graphs.size(), 1);
  EXPECT_EQ(find(model.metadata, "get_classes").as_int(), 2);
  EXPECT_EQ(find(model.properties, "planned memory").as_text(), "176 bytes");
}

TEST(ExecuTorch, FourBitWeightsAreDequantised) {
  const Model model = open(delegated());
  EXPECT_THAT(real_numbers(model, "xnnpack_0.value_1"),
              ElementsAre(0, 1, 4, 6, 4, 5, 6, 7, -4, -3.5, -6, -5));
  // Rows of odd length are padded.
  EXPECT_THAT(real_numbers(model, "xnnpack_0.value_3"), ElementsAre(0.5, 1, 1.5, -2, -4, -6));
  EXPECT_THAT(real_numbers(model, "bias"), ElementsAre(7, 8));
}

TEST(ExecuTorch, DelegatesAreDevicesWithTheirOwnInputsAndOutputs) {
  const Model model = open(delegated());
  const Graph& method = model.graphs[0];
  EXPECT_EQ(find(model.properties, "calls").as_text(), "1 to Xnnpack, 1 to Novel");
  EXPECT_THAT(names(method, method.nodes[1].operands()), ElementsAre("input_0", "value_1"));
  EXPECT_THAT(names(method, method.nodes[1].results()), ElementsAre("output_0", "output_1"));
  EXPECT_EQ(method.nodes[1].attribute("chip").as_text(), "N1");

  const Graph& inner = model.graphs[method.nodes[0].subgraphs.at(0).graph];
  EXPECT_THAT(inner.nodes[0].activations, ElementsAre("ReLU6"));
  EXPECT_EQ(inner.nodes[0].operands()[2], kNone);
  EXPECT_EQ(inner.nodes[2].operands().size(), 2);
}

TEST(ExecuTorch, ADamagedDelegateIsABoxAndAWarning) {
  Files files = delegated();
  files[0].bytes = replaced(files[0].bytes, "XN01", "XN09");
  const Model model = open(files);
  EXPECT_EQ(model.graphs.size(), 1);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("unknown version")));
}

TEST(ExecuTorch, ADataFileIsFoundUnderAnyNameAndInEitherSchema) {
  Files files = external();
  EXPECT_THAT(real_numbers(open(files), "gain"), ElementsAre(5, 6));
  files[1] = {
      "Weights.PTD",
      data_file("EarlyDataFile", "tensors: [{name: 'gain', scalar_type: 6, sizes: [2], offset: 4}]",
                {counting_floats(3, 1)})};
  EXPECT_THAT(real_numbers(open(files), "gain"), ElementsAre(2, 3));
  EXPECT_THAT(open(files).warnings, IsEmpty());
}

TEST(ExecuTorch, AMissingOrForeignDataFileIsAWarning) {
  Files files = external();
  files[1].bytes =
      data_file("DataFile", "named_data: [{key: 'gain', layout: {scalar_type: 3, sizes: [2]}}]",
                {"12345678"});
  EXPECT_THAT(find_value(open(files), "gain").tensor->unavailable, HasSubstr("another type"));
  files.pop_back();
  const Model model = open(files);
  EXPECT_THAT(model.missing_files, ElementsAre("external.ptd"));
  EXPECT_EQ(shape_text(*find_value(model, "gain").shape), "2");
}

TEST(ExecuTorch, ArgumentsAndResultsAreToldApartWithoutASignature) {
  const Model model = open(instructions());
  const Graph& graph = model.graphs[0];
  EXPECT_THAT(names(graph, graph.nodes[1].operands()), ElementsAre("input_0", "value_2"));
  EXPECT_THAT(names(graph, graph.nodes[2].results()), ElementsAre("value_6", "value_7"));
  EXPECT_THAT(names(graph, graph.nodes[3].operands()), ElementsAre("value_6", "value_7"));
  EXPECT_THAT(names(graph, graph.nodes[3].results()), ElementsAre("value_10", "output_1"));
  EXPECT_THAT(model.warnings, Contains(HasSubstr("vendor::mix.out")));
  EXPECT_THAT(names(graph, graph.nodes[4].operands()), ElementsAre("state", "value_10"));
  EXPECT_EQ(graph.values[graph.outputs[0]].producer, 4);
  EXPECT_THAT(real_numbers(model, "value_15"), ElementsAre(0, 1, 2, -1));
}

TEST(ExecuTorch, AnotherCountOfArgumentsGivesNoNames) {
  const Model model =
      open({{"a.pte", program(cat("methods: [{inputs: [0], outputs: [2], values: [",
                                  planned("2", 0), integer(7), planned("2", 8),
                                  "], chains: [{instructions: [", kernel(0, "0, 1, 2, 2"),
                                  "]}], operators: [{name: 'aten::relu', overload: 'out'}]}]"))}});
  EXPECT_EQ(model.graphs[0].nodes[0].attribute("argument 1").as_int(), 7);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("has 2 arguments")));
}

TEST(ExecuTorch, ABundleOpensAsItsProgram) {
  std::string bytes;
  for (const char byte : convnet()[0].bytes) bytes += cat(static_cast<uint8_t>(byte), ",");
  const std::string bundle = from_json(kSchema, cat("{program: [", bytes, "]}"), "Bundle");
  const Model model = open({{"a.bpte", with_header(bundle, "BP08" + std::string(4, 0))}});
  EXPECT_THAT(real_numbers(model, "value_2"), ElementsAre(24, 25, 26));
}

TEST(ExecuTorch, AnIndexOutOfRangeSaysWhere) {
  EXPECT_EQ(
      refusal({{"a.pte", program(cat("methods: [{name: 'f', chains: [{instructions: [",
                                     kernel(3, ""), "]}]}]"))}}),
      "a.pte: method \"f\": instruction 0: its operator is 3, but there are only 0 operators");
}

}  // namespace
}  // namespace netloupe::testing::executorch
