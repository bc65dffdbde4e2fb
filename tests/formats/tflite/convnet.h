// A small quantised image classifier with a residual block, in JSON that suits both formats.
#pragma once

#include <string>
#include <vector>

#include "formats/tflite/lite_json.h"

namespace netloupe::testing {

inline std::string convnet_weights(size_t count) {
  std::vector<int8_t> weights;
  for (size_t index = 0; index < count; ++index) {
    // The sum of two sawtooths, so that a histogram has a peak.
    weights.push_back(static_cast<int8_t>((index * 37 % 101) + (index * 53 % 89) - 94));
  }
  return bytes_of(weights);
}

inline std::string convnet_json(int version) {
  const std::string bias = bytes_of<int32_t>({120, -45, 8, 310, -77, 19, 64, -202});
  const std::string buffers =
      json_buffers({convnet_weights(216), bias, convnet_weights(72), bias, convnet_weights(64),
                    bias, bytes_of<int32_t>({1, 2}), convnet_weights(32), bias.substr(0, 16)});
  return cat("{version: ", version, ", ", buffers, R"(,
    description: "A sample made by netloupe",
    operator_codes: [{builtin_code: 3}, {builtin_code: 4}, {builtin_code: 0}, {builtin_code: 17},
                     {builtin_code: 40}, {builtin_code: 9}, {builtin_code: 25}],
    subgraphs: [{
      name: "main", inputs: [0], outputs: [17],
      tensors: [
        {name: "image", type: INT8, shape: [1, 32, 32, 3],
         quantization: {scale: [0.0078125], zero_point: [-1]}},
        {name: "stem/filter", type: INT8, shape: [8, 3, 3, 3], buffer: 1,
         quantization: {scale: [0.01, 0.02, 0.01, 0.04, 0.01, 0.02, 0.03, 0.01],
                        zero_point: [0, 0, 0, 0, 0, 0, 0, 0]}},
        {name: "stem/bias", type: INT32, shape: [8], buffer: 2, quantization: {scale: [0.0001]}},
        {name: "stem/out", type: INT8, shape: [1, 16, 16, 8],
         quantization: {scale: [0.0235], zero_point: [-128]}},
        {name: "block/depthwise/filter", type: INT8, shape: [1, 3, 3, 8], buffer: 3,
         quantization: {scale: [0.02, 0.02, 0.01, 0.03, 0.01, 0.02, 0.05, 0.01],
                        quantized_dimension: 3}},
        {name: "block/depthwise/bias", type: INT32, shape: [8], buffer: 4,
         quantization: {scale: [0.0005]}},
        {name: "block/depthwise/out", type: INT8, shape: [1, 16, 16, 8],
         quantization: {scale: [0.0235], zero_point: [-128]}},
        {name: "block/project/filter", type: INT8, shape: [8, 1, 1, 8], buffer: 5,
         quantization: {scale: [0.01]}},
        {name: "block/project/bias", type: INT32, shape: [8], buffer: 6,
         quantization: {scale: [0.000235]}},
        {name: "block/project/out", type: INT8, shape: [1, 16, 16, 8],
         quantization: {scale: [0.05], zero_point: [3]}},
        {name: "block/add", type: INT8, shape: [1, 16, 16, 8],
         quantization: {scale: [0.06], zero_point: [-20]}},
        {name: "pool", type: INT8, shape: [1, 8, 8, 8],
         quantization: {scale: [0.06], zero_point: [-20]}},
        {name: "head/axes", type: INT32, shape: [2], buffer: 7},
        {name: "head/mean", type: INT8, shape: [1, 8],
         quantization: {scale: [0.04], zero_point: [-30]}},
        {name: "head/weights", type: INT8, shape: [4, 8], buffer: 8, quantization: {scale: [0.02]}},
        {name: "head/bias", type: INT32, shape: [4], buffer: 9, quantization: {scale: [0.0008]}},
        {name: "head/logits", type: INT8, shape: [1, 4],
         quantization: {scale: [0.1], zero_point: [5]}},
        {name: "scores", type: INT8, shape: [1, 4],
         quantization: {scale: [0.00390625], zero_point: [-128]}}],
      operators: [
        {opcode_index: 0, inputs: [0, 1, 2], outputs: [3], builtin_options_type: Conv2DOptions,
         builtin_options: {stride_w: 2, stride_h: 2, fused_activation_function: RELU6}},
        {opcode_index: 1, inputs: [3, 4, 5], outputs: [6],
         builtin_options_type: DepthwiseConv2DOptions,
         builtin_options: {stride_w: 1, stride_h: 1, depth_multiplier: 1,
                           fused_activation_function: RELU6}},
        {opcode_index: 0, inputs: [6, 7, 8], outputs: [9], builtin_options_type: Conv2DOptions,
         builtin_options: {padding: VALID, stride_w: 1, stride_h: 1}},
        {opcode_index: 2, inputs: [3, 9], outputs: [10]},
        {opcode_index: 3, inputs: [10], outputs: [11], builtin_options_type: Pool2DOptions,
         builtin_options: {padding: VALID, stride_w: 2, stride_h: 2, filter_width: 2,
                           filter_height: 2}},
        {opcode_index: 4, inputs: [11, 12], outputs: [13], builtin_options_type: ReducerOptions,
         builtin_options: {}},
        {opcode_index: 5, inputs: [13, 14, 15], outputs: [16],
         builtin_options_type: FullyConnectedOptions, builtin_options: {}},
        {opcode_index: 6, inputs: [16], outputs: [17], builtin_options_type: SoftmaxOptions,
         builtin_options: {beta: 1}}]}]})");
}

}  // namespace netloupe::testing
