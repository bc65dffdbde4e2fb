// Element types, encodings, and the places where a tensor's bytes can be.
#include "formats/tflite/lite_json.h"

namespace netloupe::testing {
namespace {

// A model of tensors only.
std::string with_tensors(const std::string& model_fields, const char* tensors) {
  return tflite_file(
      cat("{version: 3,", model_fields, ", subgraphs: [{tensors: [", tensors, "]}]}"));
}

Files element_types() {
  const std::string buffers =
      json_buffers({"\x21\x8f\x07", "\xe4", bytes_of<uint16_t>({0x3c00, 0xc100}),
                    bytes_of<float>({1.5, -2}), bytes_of<int64_t>({-9007199254740993}),
                    bytes_of<int32_t>({3, 20, 22, 22, 25}) + "onoff", "\x38\xc0"});
  return {{"element_types.tflite", with_tensors(buffers, R"(
    {name: "int4", type: INT4, shape: [5], buffer: 1},
    {name: "uint4", type: UINT4, shape: [5], buffer: 1},
    {name: "int2", type: INT2, shape: [4], buffer: 2},
    {name: "float16", type: FLOAT16, shape: [2], buffer: 3},
    {name: "bfloat16", type: BFLOAT16, shape: [2], buffer: 3},
    {name: "complex", type: COMPLEX64, shape: [1], buffer: 4},
    {name: "scalar", type: INT64, buffer: 5},
    {name: "strings", type: STRING, shape: [3], buffer: 6},
    {name: "e4m3", type: FLOAT8_E4M3FN, shape: [2], buffer: 7},
    {name: "e5m2", type: FLOAT8_E5M2, shape: [2], buffer: 7},
    {name: "too few bytes", shape: [3], buffer: 4},
    {name: "handle", type: RESOURCE},
    {name: "list", type: VARIANT, variant_tensors: [{type: INT32, shape: [2, -1]}]},
    {name: "Circle's own", type: GGML_Q4_0, shape: [32], buffer: 1})")}};
}

Files quantization() {
  const std::string buffers = json_buffers(
      {"\x21\x43\xef\xcd", bytes_of<uint16_t>({0x3c00, 0x4000, 0x3800, 0x4400}), "\1\1\1\2"});
  return {{"quantization.tflite", with_tensors(buffers, R"(
    {name: "blocks", type: INT4, shape: [2, 4], buffer: 1,
     quantization: {details_type: Blockwise, details: {scales: 1, zero_points: -1, block_size: 2}}},
    {name: "scales", type: FLOAT16, shape: [2, 2], buffer: 2},
    {name: "zero points", type: INT8, shape: [2, 2], buffer: 3},
    {name: "shifted blocks", type: INT4, shape: [2, 4], buffer: 1,
     quantization: {details_type: Blockwise, details: {scales: 1, zero_points: 2, block_size: 2}}},
    {name: "ill-fitting blocks", type: INT4, shape: [2, 4], buffer: 1,
     quantization: {details_type: Blockwise, details: {scales: 1, zero_points: -1, block_size: 4}}},
    {name: "several axes", type: INT4, shape: [2, 2, 2], buffer: 1,
     quantization: {details_type: MultiAxis, details: {scales: 1, zero_points: -1, axes: [0, 1]}}},
    {name: "bias with its filter's axis", type: INT8, shape: [4], buffer: 3,
     quantization: {scale: [1, 2, 3, 4], quantized_dimension: 3}},
    {name: "calibrated", shape: [1], quantization: {min: [-1], max: [6]}},
    {name: "empty table", shape: [1], quantization: {}},
    {name: "custom", type: INT8,
     quantization: {scale: [2], details_type: CustomQuantization, details: {custom: [1, 2]}}},
    {name: "future", type: INT8, quantization: {details_type: FutureOptions, details: {}}})")}};
}

Files sparse() {
  const std::string buffers =
      json_buffers({bytes_of<int8_t>({1, 2, 3, 4, 5, 6, 7, 8}), bytes_of<float>({7, 8, 9})});
  return {{"sparse.tflite", with_tensors(buffers, R"(
    {name: "blocks at top right and bottom left", type: INT8, shape: [4, 4], buffer: 1,
     sparsity: {traversal_order: [0, 1, 2, 3], block_map: [0, 1], dim_metadata: [
       {dense_size: 2},
       {format: SPARSE_CSR, array_segments_type: Uint8Vector, array_segments: {values: [0, 1, 2]},
        array_indices_type: Uint16Vector, array_indices: {values: [1, 0]}},
       {dense_size: 2}, {dense_size: 2}]}},
    {name: "by columns", shape: [2, 3], buffer: 2,
     sparsity: {traversal_order: [1, 0], dim_metadata: [
       {dense_size: 3},
       {format: SPARSE_CSR, array_segments_type: Int32Vector, array_segments: {values: [0, 1, 1, 3]},
        array_indices_type: Int32Vector, array_indices: {values: [1, 0, 1]}}]}},
    {name: "an axis twice", shape: [2, 3], buffer: 2,
     sparsity: {traversal_order: [0, 0], dim_metadata: [{}, {}]}},
    {name: "vast", shape: [1000000, 1000000], buffer: 2,
     sparsity: {traversal_order: [0, 1], dim_metadata: [{}, {}]}})")}};
}

Files far_buffers() {
  std::string file = with_tensors(R"(
    buffers: [{}, {offset: 1024, size: 8}, {offset: 1, size: 1}, {offset: 1032, size: 8}],
    external_buffer_groups: [{name: "far_buffers.weights"}, {name: "absent.weights"}],
    external_buffers: [{id: 0x80000100, group: 1, length: 400},
                       {id: 0x80000000, offset: 4, length: 8},
                       {id: 7, length: 8, packing: "tiled"}])",
                                  R"(
    {name: "after the flatbuffer", shape: [2], buffer: 1},
    {name: "placeholder", shape: [2], buffer: 2},
    {name: "cut off", shape: [2], buffer: 3},
    {name: "in another file", shape: [2], external_buffer: 0x80000000},
    {name: "in a missing file", shape: [100], external_buffer: 0x80000100},
    {name: "packed", shape: [2], external_buffer: 7})");
  file.resize(1024);
  return {{"far_buffers.tflite", file + bytes_of<float>({1, 2, 3})},
          {"far_buffers.weights", bytes_of<float>({4, 5, 6})}};
}

const Sample kElementTypes("tflite", element_types);
const Sample kQuantization("tflite", quantization);
const Sample kSparse("tflite", sparse);
const Sample kFarBuffers("tflite", far_buffers);

}  // namespace
}  // namespace netloupe::testing
