#include <gmock/gmock.h>

#include <filesystem>
#include <numeric>

#include "check/checked.h"
#include "formats/rknn/encodings.h"
#include "formats/rknn/files.h"
#include "support/dump.h"
#include "support/named.h"
#include "tensor/reader.h"

namespace netloupe::testing::rknn {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Model open_bytes(const std::string& bytes) { return open({{"model.rknn", bytes}}); }
std::string refusal_of(const std::string& bytes) { return refusal({{"model.rknn", bytes}}); }

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

// A bare flatbuffer with one node, whose inputs are a filter and a bias for 8 channels.
Model one_node(const std::string& node, const std::string& filter = "",
               const std::string& filter_bytes = "", const std::string& bias_bytes = "",
               const char* chip = "rk3588") {
  return open_bytes(flatbuffer(
      cat("{chip: \"", chip, "\", buffers: [{}, {data: ", byte_list(filter_bytes),
          "}, {data: ", byte_list(bias_bytes), "}], graphs: [{nodes: [{inputs: [0, 1, 2], ", node,
          "}], tensors: [{}, {role: 4, layout: 65, buffer: 1, ", filter,
          "}, {role: 4, type: 6, buffer: 2, shape: [8], stored_shape: [16]}]}]}")));
}

TensorPtr filter_of(const Ints& shape, const Ints& stored, const std::string& bytes,
                    const char* type = "Conv") {
  const std::string fields = cat("type: 5, shape: ", list(shape), ", stored_shape: ", list(stored));
  return one_node(cat("type: \"", type, "\""), fields, bytes).graphs[0].values[0].tensor;
}

// An RV1106's file with one convolution, whose task has these registers.
Model rv1106_convolution(uint32_t output_zero_point, uint32_t activation_mode) {
  std::string commands;
  const std::pair<uint16_t, uint32_t> registers[] = {{0x4040, 0x121D80},
                                                     {0x4060, activation_mode},
                                                     {0x4080, output_zero_point},
                                                     {0x4084, 24576},
                                                     {0x4088, 20}};
  for (const auto& [address, value] : registers) {
    commands +=
        bytes_of<uint16_t>({address}) + bytes_of<uint32_t>({value}) + bytes_of<uint16_t>({0x1001});
  }
  const std::string task = bytes_of<uint32_t>({0, 0, 29, 768, 131071, 0, 5, 0, 0, 0});
  const std::string weights = blocked(bytes_of<int8_t>({5, 7}), {2, 1, 1, 1}, {1, 1, 1, 1, 2, 4}) +
                              bytes_of<int32_t>({0, 0, 0, 0}) +
                              bytes_of<int16_t>({-3, 1, 0, 0, 16384, 4096, 0, 0});
  const std::string graph = flatbuffer(R"({toolkit: "1.6.0", chip: "rv1106", graphs: [{
      tensors: [{},
        {name: "x", type: 3, role: 1, shape: [1, 1, 4, 4], scale: [0.5], zero_point: [0]},
        {name: "w", type: 3, layout: 65, role: 4, shape: [2, 1, 1, 1],
         stored_shape: [1, 1, 1, 1, 2, 4], offset: 0, size: 8},
        {name: "b", type: 6, role: 4, shape: [2], stored_shape: [8], offset: 8, size: 32},
        {name: "y", type: 3, role: 2, shape: [1, 2, 4, 4], scale: [4], zero_point: [9]}],
      nodes: [{type: "Conv", device: 2, inputs: [1, 2, 3], outputs: [4]}]}]})",
                                       "CompactModel");
  const std::string header =
      bytes_of<uint32_t>({static_cast<uint32_t>(graph.size()), 40, 1, 40, 0, 40});
  const std::string data = header + std::string(40, '\0') + task + commands + weights + graph;
  return open_bytes(container(0x1004, data, wrapper_json("RKNN_OP_NNBG")));
}

TEST(Rknn, AnRv1106KeepsItsWeightsScalesInItsCommands) {
  // The factor is 24576 / 2^20 = 3/128, so the largest scale is 3/128 × 4 / 0.5 = 3/16.
  const Model model = rv1106_convolution(9, 0x13);
  Floats numbers(2);
  TensorReader::dequantizing(find_value(model, "w")).read_real(0, numbers);
  EXPECT_THAT(numbers, ElementsAre((5 - 3) * 3.0 / 16, (7 + 1) * 3.0 / 64));

  // Commands that are another node's, or of a form that is not known, give no scale.
  EXPECT_FALSE(find_value(rv1106_convolution(8, 0x13), "w").quantization);
  EXPECT_FALSE(find_value(rv1106_convolution(9, 0x12), "w").quantization);
}

TEST(Rknn, UnpacksEveryArrangementOfBlocksFromAnyPosition) {
  const Ints shape{5, 7, 2, 3};
  std::vector<int16_t> elements(size_t{5} * 7 * 2 * 3);
  std::iota(elements.begin(), elements.end(), 1);
  for (const Ints& stored : std::vector<Ints>{
           {2, 2, 2, 3, 4, 4},
           {2, 1, 2, 3, 4, 4, 2, 2, 2, 3, 4, 2},
           {2, 0, 2, 3, 4, 16, 2, 1, 2, 3, 4, 8},
           {2, 2, 2, 3, 2, 4, 1, 2, 2, 3, 1, 4},
           {1, 1, 2, 3, 4, 4, 1, 1, 2, 3, 4, 3, 1, 1, 2, 3, 1, 4, 1, 1, 2, 3, 1, 3}}) {
    SCOPED_TRACE(list(stored));
    const TensorReader reader(filter_of(shape, stored, blocked(bytes_of(elements), shape, stored)));
    for (size_t first = 0; first < elements.size(); first += 13) {
      Floats numbers(elements.size() - first);
      reader.read_numbers(first, numbers);
      EXPECT_EQ(numbers, Floats(&elements[first], elements.data() + elements.size()));
    }
  }
}

TEST(Rknn, SaysWhyAFilterHasNoValues) {
  const std::string bytes(64, '\1');
  EXPECT_THAT(filter_of({4, 4, 1, 1}, {1, 1, 1, 1, 4, 4}, bytes)->unavailable, IsEmpty());
  EXPECT_THAT(filter_of({4, 4, 1, 1}, {1, 1, 1, 1, 4, 16}, bytes)->unavailable,
              HasSubstr("too few bytes"));
  EXPECT_THAT(filter_of({4, 4, 1, 1}, {1, 1, 1, 1, 4, 4}, bytes + bytes)->unavailable,
              HasSubstr("more bytes than its blocks"));
  for (const Ints& stored : {Ints{1, 1, 1, 1, 2, 4}, Ints{1, 1, 1, 1, 4, 2},
                             Ints{1, 1, 1, 1, 4, -4}, Ints{1, 1, 2, 1, 4, 4}, Ints{4, 4}, Ints{}}) {
    EXPECT_THAT(filter_of({4, 4, 1, 1}, stored, bytes)->unavailable, HasSubstr("not known"));
  }
  EXPECT_THAT(filter_of({4, 4, 1, 1}, {1, 1, 1, 1, 4, 4}, bytes, "ConvTranspose")->unavailable,
              HasSubstr("not known"));
}

TEST(Rknn, ReadsPackedBiasesOnlyWhereTheirScalesConfirmTheForm) {
  const std::vector<int32_t> stored{1, 2, 3, 4, 5, 6, 7, -8};
  const auto biases = [](const char* chip, const std::string& bytes) {
    const Model model = one_node("type: \"Conv\"", "type: 3, shape: [8, 1, 1, 1]", "", bytes, chip);
    return read_ints(model.graphs[0].values[1].tensor, 8);
  };
  EXPECT_EQ(biases("rk3588", bias_records(stored, 8)), Ints(stored.begin(), stored.end()));
  EXPECT_EQ(biases("rk3566", bias_records(stored, 4)), Ints(stored.begin(), stored.end()));
  EXPECT_EQ(biases("rk3566", bytes_of(stored) + bytes_of(stored)), std::nullopt);
}

// A convolution whose filter is 1×2×1×2, in a block of four channels.
Model narrow_filter(const char* chip, int outputs, const std::vector<int8_t>& filter,
                    const std::string& bias) {
  return open_bytes(
      flatbuffer(cat("{chip: \"", chip, "\", buffers: [{}, {data: ", byte_list(bytes_of(filter)),
                     "}, {data: ", byte_list(bias), R"(}], graphs: [{
      nodes: [{type: "Conv", inputs: [0, 1, 2], outputs: [3]}],
      tensors: [{},
        {role: 4, type: 3, layout: 65, buffer: 1, shape: [1, 2, 1, 2], stored_shape: [1, 1, 1, 2, 1, 4]},
        {role: 4, type: 6, buffer: 2, stored_shape: [16], shape: [)",
                     outputs, "]}, {role: 3, shape: [1, ", outputs, ", 4, 4]}]}]}")));
}

std::optional<Ints> constant_of(const Model& model, ValueId value) {
  return read_ints(model.graphs[0].values[value].tensor, 8);
}

TEST(Rknn, UnpacksDepthwiseWeightsFromAmongTheirZeroPoints) {
  const std::vector<int8_t> after_each{1, -7, 3, 9, 0, 0, 0, 0, 2, -7, 4, 9, 0, 0, 0, 0};
  const std::vector<int8_t> after_two{1, 3, -7, 9, 0, 0, 0, 0, 2, 4, -7, 9, 0, 0, 0, 0};
  const std::string bias = bytes_of<int32_t>({50, -60, 0, 0}) + bytes_of<int16_t>({5, 16384, 0, 0});
  for (const Model& model :
       {narrow_filter("rv1106", 2, after_each, bias), narrow_filter("rk3562", 2, after_two, bias),
        narrow_filter("rk3566", 2, {1, 3, 0, 0, 2, 4, 0, 0}, bias_records({50, -60}, 4))}) {
    EXPECT_EQ(constant_of(model, 0), (Ints{1, 2, 3, 4}));
    EXPECT_EQ(constant_of(model, 1), (Ints{50, -60}));
  }
  EXPECT_EQ(constant_of(narrow_filter("rv1106", 2, after_two, bias), 0), std::nullopt);
  EXPECT_EQ(constant_of(narrow_filter("rk3562", 2, after_each, bias), 0), std::nullopt);
  EXPECT_EQ(constant_of(narrow_filter("rk9999", 2, after_two, bias), 0), std::nullopt);
  EXPECT_EQ(constant_of(narrow_filter("rk3562", 1, after_two, bias), 0), std::nullopt);
}

TEST(Rknn, ReadsTheBiasOfALoneChannelWhichHasNoScale) {
  const std::string bias = bytes_of<int32_t>({-77, 0, 0, 0, 0, 0, 0, 0});
  EXPECT_EQ(constant_of(narrow_filter("rk3562", 1, {}, bias), 1), Ints{-77});
}

TEST(Rknn, AnUnknownPackingIsNoFindingOfTheWeightCheck) {
  const Model model = narrow_filter("rk3562", 2, {1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 8, 0, 0, 0, 0},
                                    std::string(32, '\1'));
  EXPECT_THAT(findings_in(model), IsEmpty());
  EXPECT_THAT(findings_in(model, {.strict = true}), ::testing::SizeIs(2));
}

TEST(Rknn, PrefersOptionsToStaleBson) {
  const std::string bson =
      bson_document(bson_attribute("strides", {1, 1}) + bson_attribute("pads", {1, 2, 3, 4}));
  const Model model = one_node(
      "type: \"Conv\", options_type: Conv, options: {strides: [7, 7]}, bson: " + byte_list(bson));
  const Node& node = model.graphs[0].nodes[0];
  EXPECT_THAT(node.attribute("strides").as_ints(), ElementsAre(7, 7));
  EXPECT_THAT(node.attribute("pads").as_ints(), ElementsAre(1, 2, 3, 4));
}

TEST(Rknn, SurvivesDamagedBson) {
  const std::string bson = bson_document(bson_element(99, "key", "value"));
  EXPECT_THAT(one_node("type: \"Relu\", bson: " + byte_list(bson)).warnings,
              ElementsAre(HasSubstr("unknown type 99")));
  EXPECT_THAT(one_node("type: \"Relu\", bson: [1, 0, 0, 0, 0, 0, 0, 0]").warnings, IsEmpty());
}

TEST(Rknn, FindsFusedActivationsInTheType) {
  const auto summary = [](const char* type) {
    const Model model = one_node(cat("type: \"", type, "\""));
    const Node& node = model.graphs[0].nodes[0];
    return cat(node.title(), "/", join(node.activations, ","), "/", node.category(), "/",
               model.warnings.size());
  };
  EXPECT_EQ(summary("ConvExGelu"), "Conv/Gelu/Layer/0");
  EXPECT_EQ(summary("ConvAddRelu"), "ConvAdd/Relu/Layer/0");
  EXPECT_EQ(summary("ConvTanhAdd"), "ConvTanhAdd/Tanh/Layer/0");
  EXPECT_EQ(summary("AddRelu"), "Add/Relu/Elementwise/0");
  EXPECT_EQ(summary("ConvTranspose"), "ConvTranspose//Layer/0");
  EXPECT_EQ(summary("LeakyRelu"), "LeakyRelu//Activation/0");
  EXPECT_EQ(summary("cstDecode"), "cstDecode//Custom/0");
  EXPECT_EQ(summary("ConvNovel"), "ConvNovel///1");
}

TEST(Rknn, KeepsTheCompilersTensorsApartFromOperands) {
  const Model model = open_bytes(flatbuffer(R"({graphs: [{
    tensors: [{}, {name: "x", role: 1}, {name: "x_exSecondary0", role: 3}, {name: "w", role: 8}],
    nodes: [{type: "Concat", inputs: [1, 1, 2, 3]}]}]})"));
  const Node& node = model.graphs[0].nodes[0];
  EXPECT_THAT(node.operands(), ElementsAre(0, 0));
  EXPECT_THAT(node.inputs.back().values, ElementsAre(1));
  EXPECT_EQ(node.attribute("scratch tensor").as_text(), "x_exSecondary0");
}

TEST(Rknn, ReadsPythonLiterals) {
  const Datum literal = netloupe::rknn::parse_python_literal(
      R"({'None (x)': (1,), "it's": 'a "b" \'c\' \xe9', 'rest': [True, None, -inf]})");
  EXPECT_THAT(literal["None (x)"].as_ints(), ElementsAre(1));
  EXPECT_EQ(literal["it's"].as_text(), "a \"b\" 'c' é");
  EXPECT_EQ(literal["rest"].items().size(), 3);
}

TEST(Rknn, ReadsJsonHoweverItWasSaved) {
  const std::string json = toolkit_1_json();
  const std::string clean = dump(open_bytes(json));
  EXPECT_THAT(clean, HasSubstr("卷积"));
  for (const std::string& variant :
       {replaced(json, "\n", "\r\n"), "\xEF\xBB\xBF" + json, "\n\n" + replaced(json, "\n", "\n\n"),
        replaced(json, ": ", "\t :\t"), replaced(json, "卷积", "\\u5377\\u79ef")}) {
    EXPECT_EQ(dump(open_bytes(variant)), clean);
  }
}

TEST(Rknn, ReadsEveryVersionOfNbg) {
  for (const uint32_t version : {0x10002, 0x10003, 0x10004, 0x10008, 0x1000B, 0x1001E}) {
    const Model model = open_bytes(nbg(version));
    const Graph& graph = model.graphs[0];
    EXPECT_EQ(graph.values[0].shape, shape_of({1, 8, 16, 3}));
    EXPECT_THAT(graph.values[1].quantization->scale, ElementsAre(1.0 / 128));
    ASSERT_EQ(graph.nodes.size(), 4);
    EXPECT_EQ(graph.nodes[1].device, "NN+TP");
  }
}

TEST(Rknn, WarnsWhereItHasNoLayersToShow) {
  const std::string wrapper = wrapper_json("RKNN_OP_NNBG");
  EXPECT_THAT(open_bytes(wrapper).warnings, ElementsAre(HasSubstr("Open the .rknn file")));
  EXPECT_THAT(open_bytes(container(0x1002, std::string(64, '\0'), wrapper)).warnings,
              ElementsAre(HasSubstr("a form that netloupe can't read")));
  EXPECT_THAT(open_bytes(flatbuffer("{}")).warnings, ElementsAre(HasSubstr("is empty")));
}

TEST(Rknn, ShowsAGraphThatPrecedesTheCut) {
  for (std::string file : {convnet(), nbg(0x1000E)}) {
    file.pop_back();
    const Model model = open_bytes(file);
    EXPECT_FALSE(model.graphs[0].nodes.empty());
    EXPECT_THAT(model.warnings, Contains(HasSubstr("cut short")));
  }
}

TEST(Rknn, NamesTheCauseOfARefusal) {
  const std::string json = toolkit_1_json();
  EXPECT_THAT(refusal_of("CYPTRKNN" + std::string(64, '\1')), HasSubstr("model is encrypted"));
  EXPECT_THAT(refusal_of(convnet().substr(0, 500)), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of(container(1, "", "{\n]")),
              HasSubstr("the JSON graph: invalid JSON at line 2"));
  EXPECT_THAT(refusal_of(R"({"network_platform": "caffe"})"), HasSubstr("no list of \"nodes\""));
  EXPECT_EQ(
      refusal_of(replaced(json, R"("node_id": 3, "tensor_id")", R"("node_id": 9, "tensor_id")")),
      "model.rknn: connection 6: its node is 9, but there are only 5 nodes");
  EXPECT_THAT(
      refusal_of(replaced(json, R"("left_tensor_id": 2)", R"("left_tensor_id": 2000000000)")),
      HasSubstr("limit of 65,535 ports"));
  EXPECT_EQ(refusal_of(flatbuffer("{graphs: [{tensors: [{}], nodes: [{inputs: [7]}]}]}")),
            "model.rknn: node 0: a tensor's index is 7, but there are only 1 tensors");
  EXPECT_THAT(refusal_of(nbg(0x1000E).replace(76, 4, "\xFF\xFF\xFF\x7F")),
              HasSubstr("too few for its 2147483647 records"));
}

TEST(Rknn, DropsNothingFromJsonInSilence) {
  const std::string json = toolkit_1_json();
  EXPECT_THAT(refusal_of(replaced(json, R"(0, "left": "input")", R"(0, "left": "in")")),
              HasSubstr(R"(connection 0: its side is "in")"));
  EXPECT_THAT(open_bytes(replaced(json, "57.5", "null")).warnings,
              ElementsAre(HasSubstr("\"std_value\" is not a list of numbers")));
}

TEST(Rknn, HeavySampleEndsIn42) {
  const std::string path = ::testing::TempDir() + "netloupe_heavy.rknn";
  heavy_samples().front()->write(path, 3, 1200);
  const Model model = open_bytes(read_file(path));
  std::filesystem::remove(path);
  const Graph& graph = model.graphs[0];
  ASSERT_EQ(graph.nodes.size(), 3);
  const TensorPtr& last = graph.values[graph.nodes[2].operands()[1]].tensor;
  EXPECT_EQ(read_floats(last, 100).value_or(Floats{0}).back(), 42);
}

}  // namespace
}  // namespace netloupe::testing::rknn
