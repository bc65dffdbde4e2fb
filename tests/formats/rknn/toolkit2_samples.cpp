// The variants of toolkit 2 other than today's, and RKNN3.
#include "formats/rknn/files.h"

namespace netloupe::testing::rknn {
namespace {

std::string base64(const std::string& bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t start = 0; start < bytes.size(); start += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - start);
    uint32_t bits = 0;
    for (size_t index = 0; index < 3; ++index) {
      bits = bits << 8 | (index < count ? static_cast<uint8_t>(bytes[start + index]) : 0);
    }
    for (size_t index = 0; index < 4; ++index) {
      text += index <= count ? kDigits[bits >> (18 - 6 * index) & 63] : '=';
    }
  }
  return text;
}

// For 8 bytes of tasks and 16 of commands.
std::string compact_header(const std::string& graph, const std::string& weights) {
  const auto size = [](const std::string& bytes) { return static_cast<uint32_t>(bytes.size()); };
  return bytes_of<uint32_t>({size(graph), 8, 1, 16, 2048, size(weights)}) + std::string(40, '\0');
}

// Float weights, a compressed filter, and the mean and std in their padded lists.
Files early_flatbuffer() {
  const std::string halves = bytes_of<uint16_t>({0x3C00, 0x4000, 0x4200, 0xBC00, 0xC000, 0xC200});
  const std::string graph = flatbuffer(cat(
      R"json({toolkit: "1.3.0(compiler version: 1.3.0)", chip: "rk3568", framework: "TensorFlow",
    description: "Generated from compiler version: 1.3.0", batch_size: "4",
    old_buffers: [{}, {data: [1, 2, 3]}, {data: )json",
      byte_list(blocked(halves, {2, 3, 1, 1}, {1, 1, 1, 1, 2, 4})),
      "}, {data: ", byte_list(bytes_of<float>({0.5, -0.5, 0, 0})), R"(}],
    graphs: [{inputs: [1], outputs: [6],
      preprocessing: [{mean: [1, 2, 3, 1], deviation: [256, 256, 256, 1]}],
      tensors: [{},
        {name: "x", type: 10, layout: 64, role: 1, shape: [1, 3, 4, 4], stored_shape: [1, 1, 4, 4, 3]},
        {name: "w1", type: 10, layout: 65, role: 4, shape: [2, 3, 1, 1],
         stored_shape: [1, 1, 1, 1, 2, 4], buffer: 2},
        {name: "b1", type: 1, role: 4, shape: [2], stored_shape: [4], buffer: 3},
        {name: "h", type: 10, layout: 2, role: 3, shape: [1, 2, 4, 4]},
        {name: "w2", role: 4, shape: [2, 2, 1, 1], compressed: 1, buffer: 1},
        {name: "y", type: 10, layout: 2, role: 3, shape: [1, 2, 4, 4]}],
      nodes: [
        {type: "ConvExMish", name: "Conv:first", device: 2, inputs: [1, 2, 3], outputs: [4],
         options_type: Conv, options: {auto_pad: "NOTSET", strides: [1, 1], pads: []}},
        {type: "ConvReluAdd", name: "Conv:second", device: 2, inputs: [4, 5, 0, 4], outputs: [6]}]}]})"));
  return {{"early.rknn", container(2, graph, wrapper_json("RKNN_OP_NNBG"))}};
}

// A convolution, and then a depthwise one whose elements take two bytes each.
Files compact_flatbuffer() {
  const std::string weights =
      blocked(bytes_of<int8_t>({1, 2, 3, -1, -2, -3}), {2, 3, 1, 1}, {1, 1, 1, 1, 2, 4}) +
      bias_records({70, -70}, 4) + bytes_of<int8_t>({5, -9, 6, -9}) + std::string(28, '\0') +
      bytes_of<int32_t>({80, -80, 0, 0}) + bytes_of<int16_t>({16384, 100, 0, 0});
  const std::string graph = flatbuffer(R"json({
    toolkit: "1.6.0(compiler version: 1.6.0)", chip: "rv1106", family: "RKNPU t3", framework: "ONNX",
    description: "{'attrs': {'x': {'mean': [0, 0, 0], 'std': [255, 255, 255], 'rgb2bgr': True}}}",
    graphs: [{inputs: [1], outputs: [6],
      tensors: [{},
        {name: "x", type: 3, layout: 64, role: 1, shape: [1, 3, 4, 4], scale: [0.5], zero_point: [-128]},
        {name: "w1", type: 3, layout: 65, role: 4, shape: [2, 3, 1, 1],
         stored_shape: [1, 1, 1, 1, 2, 4], offset: 0, size: 8},
        {name: "b1", type: 6, role: 4, shape: [2], stored_shape: [8], offset: 8, size: 32},
        {name: "h", type: 3, layout: 64, role: 3, shape: [1, 2, 4, 4]},
        {name: "w2", type: 3, layout: 65, role: 4, shape: [1, 2, 1, 1],
         stored_shape: [1, 1, 1, 1, 1, 16], offset: 40, size: 32},
        {name: "y", type: 3, layout: 64, role: 2, shape: [1, 2, 4, 4]},
        {name: "b2", type: 6, role: 4, shape: [2], stored_shape: [6], offset: 72, size: 24}],
      nodes: [
        {type: "ConvLeakyRelu", name: "Conv:first", device: 2, inputs: [1, 2, 3], outputs: [4],
         task_counts: [3]},
        {type: "Conv", name: "Conv:depthwise", device: 2, inputs: [4, 5, 7], outputs: [6]}]}]})json",
                                       "CompactModel");
  const std::string data = compact_header(graph, weights) + std::string(24, 't') + weights + graph;
  return {{"rv1106.rknn", container(0x1004, data, wrapper_json("RKNN_OP_NNBG"))}};
}

Files compact_json() {
  const std::string graph = base64(R"json({"toolkit_version": "1.4.0(compiler version: 1.4.0)",
    "target": "RKNPU t3", "target_platform": "rv1106", "framework_name": "ONNX",
    "description": "{'attrs': {'y': {'shape': [1, 32], 'dtype': 'float32'}}}",
    "subgraph_tensors": [
      {"name": "", "category": "UNDEFINED", "orig_shape": null},
      {"name": "w", "category": "WEIGHT", "dtype": "INT8", "layout": "O1I1HWI2O2",
       "orig_shape": [2, 3, 1, 1], "shape": [1, 1, 1, 1, 2, 4], "quantinfo": {"scale": 1.0, "zp": 0}},
      {"name": "x", "category": "INPUT", "dtype": "INT8", "layout": "NC1HWC2",
       "orig_shape": [1, 3, 4, 4], "shape": [1, 1, 4, 4, 3], "quantinfo": {"scale": 0.5, "zp": -1}},
      {"name": "y", "category": "OUTPUT", "dtype": "INT8", "layout": "UNDEFINED",
       "orig_shape": [1, 2, 4, 4], "shape": [1, 2, 4, 4], "quantinfo": {"scale": 0.25, "zp": 2}}],
    "operators": [
      {"type": "InputOperator", "inputs": null, "outputs": [2]},
      {"type": "ConvRelu", "name": "Conv:only", "target": "NPU", "inputs": [2, 1], "outputs": [3],
       "taskinfo": {"task_number": 1}, "params": null},
      {"type": "OutputOperator", "inputs": [3, 0], "outputs": null}]})json");
  const std::string weights(8, 'w');
  const std::string data = compact_header(graph, weights) + graph + std::string(24, 't') + weights;
  return {{"rv1106_early.rknn", container(0x1003, data, wrapper_json("RKNN_OP_NNBG"))}};
}

Files rknn3() {
  std::string file = "RKNX";
  file.resize(0x50);
  file += flatbuffer(R"({version: 1, compiler: "1.0.0", toolkit: "1.0.1", target: {chip: "rk1820"},
    ends: [{inputs: "tokens", outputs: "logits"}],
    language: {vocabulary_size: 1000, hidden_size: 64}})",
                     "Header3");
  file.resize((file.size() + 7) / 8 * 8);
  file += "RKNX_SUB" + std::string(0x50, '\0');
  file += flatbuffer(R"({graphs: [{name: "decode", inputs: [0], outputs: [1], tasks: [{}, {}],
    tensors: [{name: "tokens", type: "int32", shape: [1, 8]},
              {name: "logits", type: "float16", shape: [1, 1000]}]}]})",
                     "Model3");
  return {{"rknn3.rknn", file}};
}

const Sample kToolkit2Samples[] = {{"rknn", early_flatbuffer},
                                   {"rknn", compact_flatbuffer},
                                   {"rknn", compact_json},
                                   {"rknn", rknn3}};

}  // namespace
}  // namespace netloupe::testing::rknn
