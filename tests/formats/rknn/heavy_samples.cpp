// A chain of multiplications: from toolkit 2 while a flatbuffer can hold it, else from toolkit 1.
#include <flatbuffers/flatbuffers.h>

#include <algorithm>
#include <fstream>

#include "formats/rknn/files.h"
#include "rknn_generated.h"

namespace netloupe::testing::rknn {
namespace {

namespace schema = netloupe::rknn::schema;

struct Chain {
  uint32_t nodes;
  uint64_t elements;  // Per weight.

  uint64_t weight_bytes() const { return elements * sizeof(float); }
};

void write_weight(std::ofstream& file, const Chain& chain, uint32_t node) {
  static const std::string kChunk = bytes_of(std::vector<float>(1 << 16, 0.5F));
  for (uint64_t left = chain.weight_bytes() - sizeof(float); left > 0;) {
    const uint64_t size = std::min<uint64_t>(left, kChunk.size());
    file.write(kChunk.data(), static_cast<std::streamsize>(size));
    left -= size;
  }
  file << bytes_of<float>({node + 1 == chain.nodes ? 42 : 0.5F});
}

// Tensor 2n + 1 is the input of node n, and 2n + 2 its weight.
std::string structure(const Chain& chain) {
  const std::string form = cat("\", type: 1, shape: [", chain.elements, "]");
  std::string tensors = cat("{}, {name: \"x0", form, ", role: 1}");
  std::string buffers = "{}";
  std::string nodes;
  for (uint32_t node = 0; node < chain.nodes; ++node) {
    tensors += cat(", {name: \"w", node, form, ", role: 4, buffer: ", node + 1, "}, {name: \"x",
                   node + 1, form, ", role: 3}");
    buffers += ", {data: []}";
    nodes += cat("{type: \"Mul\", name: \"Mul:", node, "\", device: 2, inputs: [", 2 * node + 1,
                 ", ", 2 * node + 2, "], outputs: [", 2 * node + 3, "]},");
  }
  return flatbuffer(cat("{chip: \"rk3588\", buffers: [", buffers, "], graphs: [{tensors: [",
                        tensors, "], nodes: [", nodes, "], inputs: [1], outputs: [",
                        2 * chain.nodes + 1, "]}]}"));
}

// The buffers are pointed at vectors that follow the structure, so that those can be streamed.
void write_toolkit_2(std::ofstream& file, const Chain& chain) {
  std::string graph = structure(chain);
  uint64_t end = graph.size();
  for (uint32_t node = 0; node < chain.nodes; ++node) {
    const auto* buffer = schema::GetModel(graph.data())->buffers()->Get(node + 1);
    const uint8_t* field =
        reinterpret_cast<const flatbuffers::Table*>(buffer)->GetAddressOf(schema::Buffer::VT_DATA);
    const auto place = static_cast<size_t>(reinterpret_cast<const char*>(field) - graph.data());
    flatbuffers::WriteScalar(&graph[place], static_cast<uint32_t>(end - place));
    end += sizeof(uint32_t) + chain.weight_bytes();
  }
  file << container_header(6, end) << graph;
  for (uint32_t node = 0; node < chain.nodes; ++node) {
    file << bytes_of<uint32_t>({static_cast<uint32_t>(chain.weight_bytes())});
    write_weight(file, chain, node);
  }
  file << with_size(wrapper_json("RKNN_OP_NNBG"));
}

std::string link(uint32_t node, const char* side, int port, const std::string& right) {
  return cat(R"({"node_id": )", node, R"(, "left": ")", side, R"(", "left_tensor_id": )", port,
             ", ", right, "}");
}

std::string to_tensor(const char* list, uint32_t id) {
  return cat(R"("right_tensor": {"type": ")", list, R"(", "tensor_id": )", id, "}");
}

void write_toolkit_1(std::ofstream& file, const Chain& chain) {
  const std::string form =
      cat(R"(, "size": [)", chain.elements, R"(], "dtype": {"vx_type": "VSI_NN_TYPE_FLOAT32"}})");
  std::vector<std::string> nodes;
  std::vector<std::string> constants;
  std::vector<std::string> links{link(chain.nodes - 1, "output", 0, to_tensor("norm_tensor", 1))};
  file << container_header(1, chain.nodes * chain.weight_bytes());
  for (uint32_t node = 0; node < chain.nodes; ++node) {
    write_weight(file, chain, node);
    nodes.push_back(cat(R"({"op": "VSI_NN_OP_MULTIPLY", "name": "mul)", node, "\"}"));
    constants.push_back(cat(R"({"tensor_id": )", node, R"(, "offset": )",
                            node * chain.weight_bytes(), R"(, "len": )", chain.weight_bytes(),
                            form));
    links.push_back(
        link(node, "input", 0,
             node == 0 ? to_tensor("norm_tensor", 0)
                       : cat(R"("right_node": {"tensor_id": 0, "node_id": )", node - 1, "}")));
    links.push_back(link(node, "input", 1, to_tensor("const_tensor", node)));
  }
  file << with_size(cat(
      R"({"version": "1.7.1", "network_platform": "caffe", "nodes": [)", join(nodes, ", "),
      R"(], "const_tensor": [)", join(constants, ", "), R"(], "connection": [)", join(links, ", "),
      R"(], "norm_tensor": [{"tensor_id": 0)", form, R"(, {"tensor_id": 1)", form, R"(], "graph": [
      {"left": "input", "left_tensor_id": 0, "right": "norm_tensor", "right_tensor_id": 0},
      {"left": "output", "left_tensor_id": 0, "right": "norm_tensor", "right_tensor_id": 1}]})"));
}

void write(const std::string& path, uint32_t nodes, uint64_t weight_bytes) {
  constexpr uint64_t kLargestFlatbuffer = 2'000'000'000;
  if (nodes == 0) fail("a chain needs at least one node");
  const Chain chain{nodes, std::max<uint64_t>(1, weight_bytes / nodes / sizeof(float))};
  std::ofstream file(path, std::ios::binary);
  if (weight_bytes < kLargestFlatbuffer) {
    write_toolkit_2(file, chain);
  } else {
    write_toolkit_1(file, chain);
  }
  if (!file.flush()) fail("can't write ", path);
}

const HeavySample kHeavy("rknn", write);

}  // namespace
}  // namespace netloupe::testing::rknn
