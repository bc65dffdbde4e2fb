// What Circle has of its own. The samples of TensorFlow Lite cover what the two share.
#include "formats/tflite/convnet.h"
#include "formats/tflite/heavy.h"

namespace netloupe::testing {
namespace {

Files convnet() { return {{"convnet.circle", circle_file(convnet_json(0))}}; }

Files own_operators() {
  const std::string sources = cat(bytes_of<uint32_t>({2, 4, 5}), std::string("mean\0", 5),
                                  bytes_of<uint32_t>({9, 6}), std::string("scale\0", 6));
  const std::string training = from_json("src/formats/circle/circle.fbs", R"({
    optimizer: ADAM, optimizer_options_type: Adam, optimizer_options: {learning_rate: 0.5},
    loss: MEAN_SQUARED_ERROR, epochs: 3, batch_size: 16, trainable_operators: [0]})",
                                         "Training");
  const std::string buffers =
      json_buffers({bytes_of<float>({1, 2}), bytes_of<uint32_t>({1, 0, 2, 4, 9}), sources,
                    bytes_of<uint32_t>({1, 1, 2, 1, 64}), training});
  // The first code is as Circle 0.3 wrote it, with the byte alone.
  return {{"own_operators.circle", circle_file(cat("{", buffers, R"(,
    metadata: [{name: "ONE_op_table", buffer: 2}, {name: "ONE_source_table", buffer: 3},
               {name: "ONE_execution_plan_table", buffer: 4}, {name: "CIRCLE_TRAINING", buffer: 5}],
    operator_codes: [{deprecated_builtin_code: -2}, {deprecated_builtin_code: -6, builtin_code: -6},
                     {builtin_code: -7}, {deprecated_builtin_code: 126}],
    subgraphs: [{
      inputs: [0], outputs: [5],
      tensors: [{name: "x", shape: [1, 2, 2, 2]}, {name: "gamma", shape: [2], buffer: 1},
                {name: "a"}, {name: "b"}, {name: "c"}, {name: "y"}],
      operators: [
        {opcode_index: 0, inputs: [0, 1, 1], outputs: [2],
         builtin_options_type: InstanceNormOptions,
         builtin_options: {epsilon: 0.001, activation: RELU}},
        {opcode_index: 1, inputs: [2, 1], outputs: [3], builtin_options_type: RmsNormOptions,
         builtin_options: {epsilon: 0.25}},
        {opcode_index: 2, inputs: [3, 1, 1], outputs: [4], builtin_options_type: RoPEOptions,
         builtin_options: {mode: 1}},
        {opcode_index: 3, inputs: [4, 4], outputs: [5], builtin_options_type: BatchMatMulOptions,
         builtin_options: {adjoint_rhs: true}}]}]})"))}};
}

Files own_types() {
  const std::string half_and_three = bytes_of<uint16_t>({0x3800, 0x4200});
  const std::string half = half_and_three.substr(0, 2);
  const std::string nibbles = "\x10\x29\x3f" + std::string(13, '\x88');
  const std::string bytes = "\x80\x7f\x02" + std::string(29, '\0');
  const std::string buffers = json_buffers({half + nibbles, half_and_three + nibbles, half + bytes,
                                            half_and_three + bytes, "\x21\xf3", half_and_three});
  return {{"own_types.circle", circle_file(cat("{", buffers, R"(, subgraphs: [{tensors: [
    {name: "q4_0", type: GGML_Q4_0, shape: [32], buffer: 1},
    {name: "q4_1", type: GGML_Q4_1, shape: [32], buffer: 2},
    {name: "q8_0", type: GGML_Q8_0, shape: [32], buffer: 3},
    {name: "q8_1", type: GGML_Q8_1, shape: [32], buffer: 4},
    {name: "a block short", type: GGML_Q4_0, shape: [2, 32], buffer: 1},
    {name: "blocks", type: CIRCLE_UINT4, shape: [4], buffer: 5,
     quantization: {details_type: Blockwise, details: {scales: 6, zero_points: -1, block_size: 2}}},
    {name: "scales", type: FLOAT16, shape: [2], buffer: 6},
    {name: "mx", type: MXFP4, shape: [1, 32], quantization: {details_type: MX, details: {axis: 1}}},
    {name: "huffman", type: INT8, shape: [2], buffer: 5, compression_type: 1},
    {name: "TensorFlow Lite's own", type: INT2, shape: [4]}]}]})"))}};
}

void write_heavy(const std::string& path, uint32_t nodes, uint64_t weight_bytes) {
  HeavyChain{"CIR0", 0, nodes, weight_bytes}.write(path);
}

const Sample kConvnet("circle", convnet);
const Sample kOwnOperators("circle", own_operators);
const Sample kOwnTypes("circle", own_types);
const HeavySample kHeavy("circle", write_heavy);

}  // namespace
}  // namespace netloupe::testing
