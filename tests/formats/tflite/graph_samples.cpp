// Operators, options, subgraphs and metadata.
#include "formats/tflite/convnet.h"
#include "formats/tflite/heavy.h"

namespace netloupe::testing {
namespace {

Files convnet() { return {{"convnet.tflite", tflite_file(convnet_json(3))}}; }

Files control_flow() {
  const std::string attributes = json_bytes(flexbuffer_of("{epsilon: 0.5, groups: 2}"));
  return {{"control_flow.tflite", tflite_file(cat(R"({version: 3,
    operator_codes: [{deprecated_builtin_code: 118}, {deprecated_builtin_code: 119},
                     {deprecated_builtin_code: 127, builtin_code: 206}, {builtin_code: 209},
                     {deprecated_builtin_code: 59}, {builtin_code: 58}],
    subgraphs: [
      {inputs: [0, 1], outputs: [5],
       tensors: [{name: "flag", type: BOOL, has_rank: true},
                 {name: "x", shape: [1, 2], shape_signature: [-1, 2]}, {name: "chosen"},
                 {name: "looped"}, {name: "normalized"}, {name: "y"}],
       operators: [
         {opcode_index: 0, inputs: [0, 1], outputs: [2], builtin_options_type: IfOptions,
          builtin_options: {then_subgraph_index: 1, else_subgraph_index: 3}},
         {opcode_index: 1, inputs: [2], outputs: [3], builtin_options_type: WhileOptions,
          builtin_options: {cond_subgraph_index: 2, body_subgraph_index: 1}},
         {opcode_index: 2, inputs: [3], outputs: [4],
          builtin_options_2_type: StableHLOCompositeOptions,
          builtin_options_2: {name: "odml.group_norm", decomposition_subgraph_index: 1,
                              composite_attributes: )",
                                                  attributes, R"(}},
         {opcode_index: 3, inputs: [0, 4], outputs: [5],
          builtin_options_2_type: StablehloCaseOptions,
          builtin_options_2: {branch_subgraph_indices: [1, 3]}}]},
      {name: "negate", inputs: [0], outputs: [1], tensors: [{name: "x"}, {name: "x"}],
       operators: [{opcode_index: 4, inputs: [0], outputs: [1]}]},
      {inputs: [0], outputs: [1], tensors: [{}, {type: BOOL}],
       operators: [{opcode_index: 5, inputs: [0, 0], outputs: [1]}]},
      {inputs: [0], outputs: [0], tensors: [{name: "same"}]}],
    signature_defs: [
      {signature_key: "serving_default", outputs: [{name: "result", tensor_index: 5}],
       inputs: [{name: "data", tensor_index: 1}, {name: "condition", tensor_index: 0}]},
      {signature_key: "copy", subgraph_index: 3, inputs: [{name: "a"}], outputs: [{name: "b"}]}]
  })"))}};
}

Files options() {
  return {{"options.tflite",
           tflite_file(cat("{version: 3,", json_buffers({bytes_of<float>({1, 2, 3, 4})}), R"(,
    operator_codes: [{builtin_code: 9, version: 4}, {builtin_code: 126}, {builtin_code: 44},
                     {builtin_code: 22}, {builtin_code: 197}, {builtin_code: 18},
                     {deprecated_builtin_code: 127, builtin_code: 999}],
    subgraphs: [{
      inputs: [0], outputs: [11],
      tensors: [{name: "x", shape: [1, 2]}, {name: "weights", shape: [2, 2], buffer: 1},
                {name: "dense"}, {name: "product"},
                {name: "state", shape: [1, 2], is_variable: true},
                {name: "gate", type: INT16, quantization: {scale: [0.25]}}, {name: "sequence"},
                {name: "no sizes", type: INT32, shape: [0]}, {name: "scalar"}, {name: "dot"},
                {name: "square"}, {name: "y"}],
      operators: [
        {opcode_index: 0, inputs: [0, 1, -1], outputs: [2],
         builtin_options_type: FullyConnectedOptions,
         builtin_options: {fused_activation_function: RELU, keep_num_dims: true}},
        {opcode_index: 1, inputs: [2, 1], outputs: [3], builtin_options_type: BatchMatMulOptions,
         builtin_options: {adj_y: true}},
        {opcode_index: 2, inputs: [3, -1, 1, 4], outputs: [6], intermediates: [5],
         builtin_options_type: UnidirectionalSequenceLSTMOptions,
         builtin_options: {fused_activation_function: TANH, cell_clip: 10}},
        {opcode_index: 3, inputs: [6, 7], outputs: [8]},
        {opcode_index: 4, inputs: [8, 1], outputs: [9],
         builtin_options_2_type: StablehloDotGeneralOptions,
         builtin_options_2: {lhs_contracting_dimensions: [1], precision_config: [HIGH, DEFAULT]}},
        {opcode_index: 5, inputs: [9, 9], outputs: [10], builtin_options_type: MulOptions,
         builtin_options: {fused_activation_function: 77}},
        {opcode_index: 6, inputs: [10], outputs: [11], builtin_options_type: FutureOptions,
         builtin_options: {size: 3}}]}]})"))}};
}

Files custom_operators() {
  constexpr size_t kLargeOptionsOffset = 2048;
  const std::string map = flexbuffer_of(R"({max_detections: 10, nms: true, scale: 0.25, low: -300,
                                            mode: "fast", sizes: [1, 2], inner: {depth: 2}})");
  const std::string flex = flexbuffer_of(R"(["Cumsum", "\u0012\u0006Cumsum"])");
  const std::string large = flexbuffer_of("{bytecode_offset: 4096}");
  std::string file =
      tflite_file(cat(R"({version: 3,
    operator_codes: [{builtin_code: 32, custom_code: "TFLite_Detection_PostProcess"},
                     {builtin_code: 32, custom_code: "FlexCumsum"},
                     {builtin_code: 32, custom_code: "Sin"},
                     {builtin_code: 32, custom_code: "DISPATCH_OP"},
                     {builtin_code: 32, custom_code: "NeverUsed"}],
    subgraphs: [{
      inputs: [0], outputs: [4],
      tensors: [{name: "a"}, {name: "b"}, {name: "c"}, {name: "d"}, {name: "e"}],
      operators: [
        {opcode_index: 0, inputs: [0], outputs: [1], custom_options: )",
                      json_bytes(map), R"(},
        {opcode_index: 1, inputs: [1], outputs: [2], custom_options: )",
                      json_bytes(flex), R"(},
        {opcode_index: 2, inputs: [2], outputs: [3], custom_options: [1, 4, 1]},
        {opcode_index: 3, inputs: [3], outputs: [4], large_custom_options_offset: )",
                      kLargeOptionsOffset, ", large_custom_options_size: ", large.size(), "}]}]}"));
  file.resize(kLargeOptionsOffset);
  return {{"custom_operators.tflite", file + large}};
}

// A zip archive of one stored file, for appending at `start`. Its checksum is left 0.
std::string appended_zip(size_t start, const std::string& name, const std::string& content) {
  const auto size = static_cast<uint32_t>(content.size());
  const std::string facts = std::string(14, '\0') + bytes_of<uint32_t>({size, size}) +
                            bytes_of<uint16_t>({static_cast<uint16_t>(name.size()), 0});
  const std::string entry = cat("PK\3\4", facts, name, content);
  const std::string directory = cat("PK\1\2", std::string(2, '\0'), facts, std::string(10, '\0'),
                                    bytes_of<uint32_t>({static_cast<uint32_t>(start)}), name);
  return cat(entry, directory, "PK\5\6", bytes_of<uint16_t>({0, 0, 1, 1}),
             bytes_of<uint32_t>({static_cast<uint32_t>(directory.size()),
                                 static_cast<uint32_t>(start + entry.size())}),
             bytes_of<uint16_t>({0}));
}

std::string descriptions_file(const std::string& json, const char* root) {
  flatbuffers::Parser parser;
  parse_or_throw(parser,
                 read_file("src/formats/lite/descriptions.fbs") + "file_identifier \"M001\";");
  return from_json(parser, json, root);
}

Files metadata() {
  const std::string descriptions = descriptions_file(R"({
    name: "Fruit", description: "Tells apples from pears.", version: "v2", license: "MIT",
    subgraphs: [{
      inputs: [{name: "picture", description: "A photograph.",
                content: {properties_type: Image, properties: {color_space: RGB}},
                process_units: [{options_type: Normalization,
                                 options: {mean: [127.5], std: [64, 65, 66]}}]}],
      outputs: [{name: "probabilities", associated_files: [{name: "labels.txt", kind: AXIS_LABELS}]}]}]})",
                                                     "ModelMetadata");
  const std::string conversion =
      descriptions_file(R"({environment: {tensorflow_version: "2.20.0"}})", "ConversionMetadata");
  const std::string buffers = json_buffers(
      {std::string("1.14.0\0\0\0\0", 10), descriptions, conversion, "two\nlines", "\1\2\3"});
  const std::string file = tflite_file(cat("{version: 3,", buffers, R"(,
    metadata: [{name: "min_runtime_version", buffer: 1}, {name: "TFLITE_METADATA", buffer: 2},
               {name: "CONVERSION_METADATA", buffer: 3}, {name: "note", buffer: 4},
               {name: "stamp", buffer: 5}, {name: "lost", buffer: 6}],
    operator_codes: [{builtin_code: 114}, {builtin_code: 1}],
    subgraphs: [{
      inputs: [0], outputs: [2],
      tensors: [{name: "x", shape: [1, 4, 4, 3]}, {name: "q", type: UINT8, shape: [1, 4, 4, 3]},
                {name: "y", type: UINT8, shape: [1, 1, 1, 3]}],
      operators: [{opcode_index: 0, inputs: [0], outputs: [1]},
                  {opcode_index: 1, inputs: [1], outputs: [2], builtin_options_type: Pool2DOptions,
                   builtin_options: {stride_w: 4, stride_h: 4, filter_width: 4,
                                     filter_height: 4}}]}]})"));
  return {{"metadata.tflite", file + appended_zip(file.size(), "labels.txt", "apple\npear\n")}};
}

void write_heavy(const std::string& path, uint32_t nodes, uint64_t weight_bytes) {
  HeavyChain{"TFL3", 3, nodes, weight_bytes}.write(path);
}

const Sample kConvnet("tflite", convnet);
const Sample kControlFlow("tflite", control_flow);
const Sample kOptions("tflite", options);
const Sample kCustomOperators("tflite", custom_operators);
const Sample kMetadata("tflite", metadata);
const HeavySample kHeavy("tflite", write_heavy);

}  // namespace
}  // namespace netloupe::testing
