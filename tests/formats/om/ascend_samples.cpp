#include "formats/om/writer.h"

namespace netloupe::testing::om {
namespace {

// float16 1 to 6, as a 2×3×1×1 filter in a tile of 16 by 16.
std::string tiled_filter() {
  std::vector<uint16_t> tile(256);
  std::ranges::copy(std::vector<uint16_t>{0x3C00, 0x4000, 0x4200}, tile.begin());
  std::ranges::copy(std::vector<uint16_t>{0x4400, 0x4500, 0x4600}, tile.begin() + 16);
  return bytes_of(tile);
}

// As a recent ATC writes: a 64-bit table, coded attribute names and tiled values.
Files convnet() {
  const std::string lists =
      fact("om_compress_version", number(1)) +
      fact("attr_name_enum", texts({"value", "_ge_attr_op_kernel_lib_name", "strides",
                                    "_datadump_original_op_names"})) +
      fact("attr_value_enum", texts({"AIcoreEngine", "aicpu_ascend_kernel", "conv1", "relu1"})) +
      fact("attrs_use_string_value", bytes(1, packed(5, {0, 1, 0, 1})));
  const std::string on_core = attribute(coded(1), number(0));
  const auto tiled = [](int64_t channels, int64_t side) {
    return descriptor(kFloat16, {1, 1, side, side, 16}, "NC1HWC0") +
           origin({1, channels, side, side}, "NCHW");
  };
  const auto ports = [](const Names& names, const Ints& positions) {
    return attribute("_input_name_key", texts(names)) +
           attribute("_input_name_value", numbers(positions));
  };
  const auto trans_data = [&](const std::string& from, const std::string& to) {
    return on_core + attribute("src_format", text(from)) + attribute("dst_format", text(to));
  };
  const std::string filter =
      descriptor(kFloat16, {1, 1, 16, 16}, "FRACTAL_Z") + origin({2, 3, 1, 1}, "NCHW");
  const std::string window =
      attribute(coded(2), numbers({1, 1, 1, 1})) + attribute("pads", numbers({0, 0, 0, 0}));

  const std::string operators =
      op("Data", "image", {""}, {plain(kFloat32, {1, 3, 8, 8}, "NCHW")},
         attribute("index", number(0))) +
      op("MemSet", "clear", {}, {}, on_core) +
      op("Cast", "trans_Cast_0", {"image:0", "clear:-1"}, {plain(kFloat16, {1, 3, 8, 8}, "NCHW")},
         on_core + attribute("dst_type", number(1))) +
      op("TransData", "trans_TransData_1", {"trans_Cast_0:0"}, {tiled(3, 8)},
         trans_data("NCHW", "NC1HWC0")) +
      constant("conv1.weight", filter + place(512, 512), "", coded(0)) +
      constant("conv1.bias", plain(kFloat16, {2}) + place(1024, 4), "", coded(0)) +
      op("Conv2D", "conv1relu1", {"trans_TransData_1:0", "conv1.weight:0", "conv1.bias:0"},
         {tiled(2, 8)},
         on_core + attribute(coded(3), numbers({2, 3})) +
             ports({"__input0", "__input1", "__input2"}, {0, 1, 2}) +
             attribute("tvm_blockdim", number(2)) +
             attribute("_tbe_kernel_buffer", bytes(7, "machine code"))) +
      op("Conv2D", "shortcut", {"trans_TransData_1:0", "conv1.weight:0", "", ""}, {tiled(2, 8)},
         on_core + window + ports({"bias", "filter", "offset_w", "x"}, {2, 1, 3, 0}) +
             attribute("_ir_attr_names", texts({"strides", "pads"})) +
             attribute("novel_flag", number(1))) +
      op("Add", "add", {"conv1relu1:0", "shortcut:0"}, {tiled(2, 8)}, on_core) +
      op("TransData", "trans_TransData_2", {"add:0"}, {plain(kFloat16, {1, 2, 8, 8}, "NCHW")},
         trans_data("NC1HWC0", "NCHW")) +
      op("SoftmaxV2", "softmax", {"trans_TransData_2:0"}, {plain(kFloat16, {1, 2, 8, 8}, "NCHW")},
         attribute(coded(1), number(1)) + attribute("axes", numbers({1}))) +
      op("NetOutput", "Node_Output", {"softmax:0"}, {});
  const std::string facts =
      fact("atc_version", text("7.6.0")) + fact("memory_size", number(8192)) +
      fact("atc_cmdline",
           text("atc --model=convnet.onnx --framework=5 --soc_version=Ascend310B4")) +
      fact("attr_model_out_nodes_name", texts({"softmax:0:probabilities"}));
  const std::string weights =
      std::string(512, '\0') + tiled_filter() + bytes_of<uint16_t>({0x3800, 0xB800});
  return {{"convnet.om",
           imod({}, {{8, "ends"},
                     {0, bytes(1, "convnet") + graph("convnet", operators) + lists + facts},
                     {1, weights},
                     {3, "kernels"}})}};
}

// Two models with 32-bit tables. The second is the compiled subgraph, with names coded twice.
Files several_models() {
  const std::string pair = plain(kFloat32, {2});
  const auto body = [&](const std::string& weight) {
    return graph("body",
                 op("Data", "second", {""}, {pair}, attribute("_parent_node_index", number(1))) +
                     op("Data", "first", {""}, {pair}, attribute("_parent_node_index", number(0))) +
                     weight + op("AddN", "sum", {"first:0", "second:0", "w:0"}, {pair}) +
                     op("NetOutput", "out", {"sum:0"}, {}));
  };
  const std::string root =
      graph("root", op("Data", "x", {""}, {plain(kFloat32, {-1})}) +
                        op("PartitionedCall", "call", {"x:0", "x:0"}, {plain(kFloat32, {-2})},
                           bytes(35, "body")) +
                        op("NetOutput", "out", {"call:0"}, {},
                           bytes(33, entry(5, "_origin_output_tensor_name", text("y")))));
  Names names(186, "unused");
  names.back() = "value";
  const std::string first = root + body(constant("w", pair)) + fact("attr_name_enum", texts(names));
  const std::string second = body(constant("w", pair + place(0, 8), "", coded(0))) +
                             fact("attr_name_enum", texts({coded(185)})) +
                             fact("memory_size", number(2048));
  const std::string payload =
      table(false, {{0, first}}) + table(false, {{0, second}, {1, bytes_of<float>({3, 4})}});
  return {{"several_models.om", header({.is_wide = false, .models = 2}, payload.size()) + payload}};
}

Files flow() {
  const auto network = [](const std::string& name, const std::string& type) {
    const std::string pair = plain(kFloat32, {2});
    return graph(name, op("NetOutput", "out", {"step:0"}, {}) + op("Data", "x", {""}, {pair}) +
                           op(type, "step", {"x:0"}, {pair}));
  };
  const std::string submodel =
      bytes(1, "part") + bytes(2, "NPU") + bytes(3, imod({}, {{0, network("part", "Relu")}}));
  return {
      {"flow.om", imod({.type = 3, .models = 2},
                       {{0, network("outer", "PartitionedCall")}, {6, "flow"}, {7, submodel}})}};
}

Files external_weights() {
  const std::string pair = plain(kFloat32, {2});
  const std::string location = attribute("location", text("/build/weight/weight_1f")) +
                               attribute("offset", number(4)) + attribute("length", number(8));
  const std::string operators =
      op("Data", "x", {""}, {pair}) + op("FileConstant", "w", {}, {pair}, location) +
      op("Mul", "y", {"x:0", "w:0"}, {pair}) + op("NetOutput", "out", {"y:0"}, {});
  return {{"external.om", imod({}, {{0, graph("external", operators)}})},
          {"weight_1f", bytes_of<float>({0, 5, 6})}};
}

// Before ATC: the first header, HiAI's operators, and logical sizes beside a tiled layout's name.
Files early() {
  const std::string operators =
      op("Data", "data", {""}, {descriptor(kFloat16, {1, 3, 4, 4}, "NCHW")}) +
      constant("filter", descriptor(kFloat16, {2, 3, 1, 1}, "FRACTAL_Z") + place(0, 512)) +
      constant("packed", descriptor(kFloat16, {2, 3, 1, 1}, "FRACTAL_Z_C04") + place(0, 512)) +
      op("Convolution", "conv", {"data:0", "filter:0"},
         {descriptor(kFloat16, {1, 2, 4, 4}, "NC1HWC0")},
         attribute("relu_flag", integer(5, 1)) + attribute("pad_mode", number(6)) +
             attribute("alpha", real(4, 1)) + attribute("beta", real(4, 0)) +
             attribute("original_op_names", texts({"conv", "", "relu"}))) +
      op("Activation", "squash", {"conv:0"}, {descriptor(kFloat16, {1, 2, 4, 4}, "NC1HWC0")},
         attribute("mode", number(2))) +
      op("NetOutput", "out", {"squash:0"}, {});
  return {{"early.om", imod({.is_second = false, .is_wide = false},
                            {{0, graph("early", operators)}, {1, tiled_filter()}})}};
}

const Sample kConvnet("om", convnet);
const Sample kSeveralModels("om", several_models);
const Sample kFlow("om", flow);
const Sample kExternal("om", external_weights);
const Sample kEarly("om", early);

}  // namespace
}  // namespace netloupe::testing::om
