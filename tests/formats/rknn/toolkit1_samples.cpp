// The JSON graph, and the NBG that toolkit 1 compiles it to.
#include "formats/rknn/files.h"

namespace netloupe::testing::rknn {
namespace {

std::string from_tensor(int node, int port, const char* list, int tensor) {
  return cat(R"({"node_id": )", node, R"(, "left": "input", "left_tensor_id": )", port,
             R"(, "right_tensor": {"type": ")", list, R"(", "tensor_id": )", tensor, "}},\n");
}

std::string from_node(int node, int port, int producer) {
  return cat(R"({"node_id": )", node, R"(, "left": "input", "left_tensor_id": )", port,
             R"(, "right_node": {"node_id": )", producer, R"(, "tensor_id": 0}},)", "\n");
}

std::string name_field(std::string name) {
  name.resize(64);
  return name;
}

std::string nbg_end(uint32_t version, std::vector<uint32_t> sizes, uint32_t type, uint32_t scheme,
                    const std::string& name) {
  const auto rank = static_cast<uint32_t>(sizes.size());
  sizes.resize(version >= 0x1000B ? 6 : 4);
  return bytes_of<uint32_t>({rank}) + bytes_of(sizes) + bytes_of<uint32_t>({type, 0, scheme, 7}) +
         bytes_of<float>({0.5}) + bytes_of<int32_t>({128}) +
         (version >= 0x10004 ? name_field(name) : "");
}

std::string nbg_layers(uint32_t version) {
  std::string bytes;
  int32_t id = 0;
  for (const char* type : {"TensorTranspose", "ConvolutionReluPoolingLayer2", "TensorCopy",
                           "com.vivantecorp.extension.evis.softmax_U8toF16"}) {
    bytes += name_field(type) + bytes_of<int32_t>({id, 1});
    if (version >= 0x10008) bytes += bytes_of<int32_t>({id == 1 ? 12 : -1});
    ++id;
  }
  return bytes;
}

std::string nbg_operation(uint32_t engine, uint32_t layer) {
  return bytes_of<uint32_t>({engine, 0, layer, 0, 0, 0});
}

Files toolkit_1() {
  return {{"toolkit1.rknn", container(1, toolkit_1_weights(), toolkit_1_json())}};
}

Files bare_json() { return {{"graph.json", toolkit_1_json()}}; }

Files custom_operator() {
  return {{"custom.rknn", container(2, "", wrapper_json("RESIZEAREA")) +
                              with_size(R"([{"name": "ResizeArea"}])") + with_size("code")}};
}

Files precompiled() {
  return {{"precompiled.rknn", container(1, nbg(0x10003), wrapper_json("VSI_NN_OP_NBG"))}};
}

Files bare_nbg() { return {{"network.nb", nbg(0x1000E)}}; }

const Sample kToolkit1Samples[] = {{"rknn", toolkit_1},
                                   {"rknn", bare_json},
                                   {"rknn", custom_operator},
                                   {"rknn", precompiled},
                                   {"rknn", bare_nbg}};

}  // namespace

// A spare byte leaves the bias unaligned, as in real files.
std::string toolkit_1_weights() {
  return bytes_of<uint8_t>({126, 127, 128, 129, 130, 131, 0}) + bytes_of<int32_t>({-8, 8}) +
         bytes_of<int16_t>({-256, -128, 0, 64, 128, 256, 384, 512});
}

std::string toolkit_1_json() {
  const std::string quantized = R"({"vx_type": "VSI_NN_TYPE_UINT8", "scale": 0.5, "zero_point": 128,
    "qnt_type": "VSI_NN_QNT_TYPE_AFFINE_ASYMMETRIC"})";
  return cat(
      R"({"name": "tiny", "version": "1.7.1", "ovxlib_version": "1.1.26",
"network_platform": "caffe", "ori_network_platform": "onnx", "target_platform": ["RV1109", "RV1126"],
"input_fmt": 0, "mean_value": [123, 117, 104], "std_value": [58, 57, 57.5], "mean_value_chns": [3],
"reorder": [2, 1, 0],
"nodes": [
{"lid": "conv_4", "name": "卷积", "op": "VSI_NN_OP_CONV_RELU", "uid": 4,
 "nn": {"conv2d": {"ksize": [1, 1], "stride": [2, 1], "pad": [0, 0, 1, 1], "group": 1}},
 "vx": {"overflow_policy": "VX_CONVERT_POLICY_SATURATE"}},
{"lid": "pool_3", "name": "pool", "op": "VSI_NN_OP_POOL", "uid": 3,
 "nn": {"pool": {"ksize": [3, 3], "stride": [2, 2], "pad": [0, 0, 0, 0],
                 "round_type": "VSI_NN_ROUND_CEIL"}}},
{"lid": "permute_2", "name": "permute", "op": "VSI_NN_OP_PERMUTE", "uid": 2,
 "nn": {"permute": {"perm": [2, 0, 1, 3], "dim_num": 4}}},
{"lid": "reshape_1", "name": "reshape", "op": "VSI_NN_OP_RESHAPE", "uid": 1,
 "nn": {"reshape": {"size": [4, -1], "dim_num": 2}}},
{"lid": "dense_0", "name": "dense", "op": "VSI_NN_OP_FCL", "uid": 0, "nn": {"fcl": {"weights": 2}}}],
"norm_tensor": [
{"tensor_id": 0, "url": "scores", "size": [2, 3], "dtype": {"vx_type": "VSI_NN_TYPE_FLOAT16"}},
{"tensor_id": 1, "url": "image", "size": [12, 2, 3, 1], "dtype": )",
      quantized, R"(}],
"const_tensor": [
{"tensor_id": 0, "size": [1, 1, 3, 2], "offset": 0, "len": 6, "dtype": )",
      quantized, R"(},
{"tensor_id": 1, "size": [2], "offset": 7, "len": 8, "dtype": {"vx_type": "VSI_NN_TYPE_INT32"}},
{"tensor_id": 2, "size": [4, 2], "offset": 15, "len": 16,
 "dtype": {"vx_type": "VSI_NN_TYPE_INT16", "qnt_type": "VSI_NN_QNT_TYPE_DFP", "fl": 8}}],
"virtual_tensor": [{"node_id": 0, "output_port": 0, "dtype": )",
      quantized, R"(}, {"node_id": 1, "output_port": 0, "dtype": 0}],
"connection": [
)",
      from_tensor(0, 2, "const_tensor", 1), from_tensor(0, 0, "norm_tensor", 1),
      from_tensor(0, 1, "const_tensor", 0), from_node(1, 0, 0), from_node(2, 0, 1),
      from_node(3, 0, 2), from_node(4, 0, 3), from_tensor(4, 1, "const_tensor", 2),
      R"({"node_id": 4, "left": "output", "left_tensor_id": 0,
 "right_tensor": {"type": "norm_tensor", "tensor_id": 0}}],
"graph": [
{"left": "output", "left_tensor_id": 0, "right": "norm_tensor", "right_tensor_id": 0},
{"left": "input", "left_tensor_id": 0, "right": "norm_tensor", "right_tensor_id": 1}]}
)");
}

// The convolution runs on two engines, and the copy has no operation.
std::string nbg(uint32_t version) {
  const std::vector<std::string> sections{nbg_end(version, {3, 16, 8, 1}, 2, 2, "input[0]"),
                                          nbg_end(version, {10, 1}, 3, 1, "output[0]"),
                                          nbg_layers(version),
                                          nbg_operation(0xFFFF, 0xFFFF) + nbg_operation(3, 0) +
                                              nbg_operation(2, 1) + nbg_operation(2, 1) +
                                              nbg_operation(3, 1) + nbg_operation(1, 3),
                                          "",
                                          std::string(100, 'w')};
  std::string header = "VPMN" + bytes_of<uint32_t>({version, 0xB5}) + name_field("tiny") +
                       bytes_of<uint32_t>({4, 6, 1, 1});
  header += std::string(version >= 0x10003 ? 256 : 0, '\0') + bytes_of<uint32_t>({4096});
  header += std::string(version >= 0x10008 ? 24 : 16, '\0');
  const size_t first_section = header.size() + 8 * sections.size();
  std::string body;
  for (const std::string& section : sections) {
    header += bytes_of<uint32_t>({static_cast<uint32_t>(first_section + body.size()),
                                  static_cast<uint32_t>(section.size())});
    body += section;
  }
  return header + body;
}

}  // namespace netloupe::testing::rknn
