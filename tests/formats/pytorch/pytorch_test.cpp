#include <gmock/gmock.h>

#include "formats/pytorch/export_values.h"
#include "formats/pytorch/writer.h"
#include "support/inferred.h"

namespace netloupe::testing::pytorch {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string pair_of_floats() { return tensor(storage("0", 6), {2}, {1}); }

TEST(PyTorch, ViewsShowTheirOwnElements) {
  const Model model = open(checkpoint());
  EXPECT_THAT(real_numbers(model, "model.fc.weight"), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(real_numbers(model, "model.fc.transposed"), ElementsAre(0, 3, 1, 4, 2, 5));
  EXPECT_THAT(real_numbers(model, "model.fc.repeated"), ElementsAre(3, 5, 3, 5));
  EXPECT_THAT(real_numbers(model, "history.0"), ElementsAre(5));
  EXPECT_THAT(real_numbers(model, "model.whole"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(real_numbers(model, "model.by_row"), ElementsAre(0, 2, 6, 10));
  EXPECT_EQ(find(model.metadata, "optimizer")["lr"].as_float(), 0.25);
  EXPECT_THAT(model.graphs[0].nodes, IsEmpty());
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(PyTorch, AViewOutsideItsStorageHasNoValues) {
  for (const std::string& view :
       {tensor(storage("0", 6), {2, 3}, {3, 1}, 1), tensor(storage("0", 6), {2}, {-1}, 3),
        tensor(storage("absent", 6), {2}, {1})}) {
    EXPECT_TRUE(find_value(open(checkpoint_of(view)), "tensor").tensor->damaged);
  }
}

TEST(PyTorch, ARepackedOrBigEndianFileGivesTheSameNumbers) {
  const Files entries{{"data.pkl", pickle(tensor(storage("0", 2, "ShortStorage"), {2}, {1}))},
                      {"data/0", std::string("\1\0\0\2", 4)},
                      {"byteorder", "big"}};
  const Model model = open({{"a.bin", zipped(entries, {.deflate = true, .zip64 = true})}});
  EXPECT_THAT(real_numbers(model, "tensor"), ElementsAre(256, 2));
}

TEST(PyTorch, LegacyStoragesFollowInTheOrderOfTheirKeys) {
  const Model model = open(legacy());
  EXPECT_THAT(real_numbers(model, "bias"), ElementsAre(4, 5));
  EXPECT_THAT(real_numbers(model, "steps"), ElementsAre(-9));
}

TEST(PyTorch, AWholeModuleHasTheNamesOfItsStateDict) {
  const std::string layer =
      instance("torch.nn.modules.linear", "Linear",
               {{"training", "\x89"}, {"_parameters", dict({{"bias", pair_of_floats()}})}});
  const Model model = open(checkpoint_of(
      instance("__main__", "Net", {{"training", "\x89"}, {"_modules", dict({{"fc", layer}})}})));
  EXPECT_EQ(find(find_value(model, "fc.bias").properties, "module").as_text(),
            "torch.nn.modules.linear.Linear");
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("__main__.Net"), HasSubstr("no graph")));
}

TEST(PyTorch, TorchScriptShowsTensorsAndSaysThatItsGraphIsNotDrawn) {
  const Model model = open(script());
  EXPECT_THAT(real_numbers(model, "CONSTANTS.0"), ElementsAre(9));
  EXPECT_EQ(real_numbers(model, "fc.weight").size(), 6);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("not drawn")));

  const Files early{
      {"m/attributes.pkl", pickle(")")},
      {"m/tensors/0", counting_floats(3)},
      {"m/model.json",
       R"({"mainModule": {"submodules": [{"name": "fc", "parameters": [{"name": "bias", "tensorId": "0"}]}]},
                      "tensors": [{"dims": ["2"], "strides": ["1"], "offset": "1", "dataType": "FLOAT", "data": {"key": "tensors/0"}}]})"}};
  EXPECT_THAT(real_numbers(open({{"a.pt", zipped(early)}}), "fc.bias"), ElementsAre(1, 2));
}

TEST(PyTorch, EveryWayToImportIsReported) {
  const std::string stack_global = text("builtins") +
                                   "\x94"
                                   "0h" +
                                   std::string(1, 0) + text("print") + "\x93";
  const std::pair<std::string, std::string> cases[] = {
      {global("builtins", "print") + "0N", "builtins.print"},  // It need not stay in the result.
      {stack_global, "builtins.print"},
      {"(ibuiltins\nprint\n", "builtins.print"},
      {"\x82\x05", "extension 5"},
      {call(global("torch", "Size"), {}) + text("x") + "\x93", "computed while loading"},
      {global("torch", "load"), "torch.load"}};
  for (const auto& [object, name] : cases) {
    EXPECT_THAT(open(checkpoint_of(object)).warnings.at(0),
                AllOf(HasSubstr(name), HasSubstr("any code")));
  }
}

TEST(PyTorch, ImportsAreReportedFromDamagedAndFromSidePickles) {
  const std::string printing = call(global("builtins", "print"), {});
  EXPECT_THAT(refusal(checkpoint_of(printing + "\xff")),
              AllOf(HasSubstr("unknown opcode 0xff"), HasSubstr("builtins.print")));

  Files entries = exported_entries();
  entries.push_back({"net/data/sample_inputs/model.pt", checkpoint_of(printing)[0].bytes});
  EXPECT_THAT(open({{"a.pt2", zipped(entries)}}).warnings, Contains(HasSubstr("builtins.print")));
  EXPECT_THAT(refusal(checkpoint_of("N", {{"archive/data.pkl", pickle(printing)}})),
              HasSubstr("two entries"));
}

TEST(PyTorch, CyclesAndSharingStayWithinLimits) {
  const std::string holds_itself = "]q\1(h\1" + pair_of_floats() + "e";
  EXPECT_EQ(open(checkpoint_of(holds_itself)).graphs[0].values.size(), 1);

  std::string doubled = pair_of_floats();
  std::string nested = pair_of_floats();
  std::string doubled_settings = "N";
  for (int level = 0; level < 60; ++level) {
    doubled += "2\x86";
    doubled_settings += "2\x86";
    nested += "\x85\x85";
  }
  EXPECT_THAT(refusal(checkpoint_of(doubled)), HasSubstr("limit"));
  EXPECT_THAT(refusal(checkpoint_of(nested)), HasSubstr("levels of nested data"));
  EXPECT_EQ(refusal(checkpoint_of(doubled_settings)), "");
}

TEST(PyTorch, AnExportIsAGraphWhoseWeightsAreNoInputs) {
  const Files files{{"a.pt2", zipped(exported_entries())}};
  const Model model = open(files);
  const Graph& graph = model.graphs[0];
  EXPECT_EQ(graph.inputs.size(), 2);
  EXPECT_EQ(graph.nodes[0].name, "stem.conv2d");
  EXPECT_EQ(real_numbers(model, "stem.weight")[11], 11);
  EXPECT_THAT(find_value(model, "batch").consumers, ElementsAre(5));
  EXPECT_EQ(graph.nodes.back().subgraphs.size(), 2);
  EXPECT_THAT(model.warnings, IsEmpty());
  // The sample leaves out these shapes, so they test the table.
  EXPECT_EQ(described(files, "relu"), "float32 s0×3×2×2");
  EXPECT_EQ(described(files, "padded"), "float32 s0×2×5×4");
  EXPECT_EQ(described(files, "y"), "float32 s0×40");
}

TEST(PyTorch, AnEarlyExportHasItsWeightsInACheckpoint) {
  const Files entries{
      {"serialized_exported_program.json", exported_entries()[1].bytes},
      {"serialized_state_dict.pt",
       checkpoint_of(
           dict({{"stem.weight", tensor(storage("0", 6), {3, 1, 2, 2}, {1, 1, 1, 1})}}))[0]
           .bytes}};
  EXPECT_EQ(real_numbers(open({{"a.pt2", zipped(entries)}}), "stem.weight")[11], 4);
}

TEST(PyTorch, SymbolicSizesReadAsFormulas) {
  using netloupe::pytorch::formula_text;
  EXPECT_EQ(
      formula_text("Mul(Integer(2), Add(Symbol('s0', positive=True, integer=True), Integer(1)))"),
      "2*(s0 + 1)");
  EXPECT_EQ(formula_text("Max(Integer(1), FloorDiv(Symbol('s1'), Integer(4)))"), "Max(1, s1//4)");
}

}  // namespace
}  // namespace netloupe::testing::pytorch
