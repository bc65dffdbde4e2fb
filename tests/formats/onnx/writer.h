// ONNX messages for tests. The field numbers are spelt out again, so as to check the reader's.
#pragma once

#include <string>
#include <vector>

#include "formats/proto/sparse_file.h"
#include "formats/proto/writer.h"

namespace netloupe::testing::onnx {

using namespace wire;
using Names = std::vector<std::string>;

inline constexpr int64_t kFloat = 1;
inline constexpr int64_t kInt64 = 7;
inline constexpr int64_t kBool = 9;

// Attributes, as fields of a node.
inline std::string attribute(const std::string& name, int64_t type, const std::string& value) {
  return bytes(5, bytes(1, name) + value + integer(20, type));
}
inline std::string int_attribute(const std::string& name, int64_t number) {
  return attribute(name, 2, integer(3, number));
}
inline std::string ints_attribute(const std::string& name, const Ints& numbers) {
  return attribute(name, 7, unpacked(8, numbers));
}
inline std::string graph_attribute(const std::string& name, const std::string& graph) {
  return attribute(name, 5, bytes(6, graph));
}

inline std::string node_message(const std::string& type, const std::string& name,
                                const Names& inputs, const Names& outputs,
                                const std::string& more = "") {
  return each(1, inputs) + each(2, outputs) + bytes(3, name) + bytes(4, type) + more;
}

inline std::string tensor(const std::string& name, int64_t type, const Ints& dims,
                          const std::string& data) {
  return unpacked(1, dims) + integer(2, type) + bytes(8, name) + data;
}
inline std::string raw_floats(const std::vector<float>& numbers) {
  return bytes(9, bytes_of(numbers));
}
inline std::string entry(uint64_t field, const std::string& key, const std::string& value) {
  return bytes(field, bytes(1, key) + bytes(2, value));
}
inline std::string external(const std::string& location, const std::string& offset,
                            const std::string& length) {
  return entry(13, "location", location) + entry(13, "offset", offset) +
         entry(13, "length", length) + integer(14, 1);
}

// A TypeProto. A size of -1 is the symbol "batch".
inline std::string tensor_type(int64_t type, const Ints& dims) {
  std::string shape;
  for (const int64_t size : dims)
    shape += bytes(1, size == -1 ? bytes(2, "batch") : integer(1, size));
  return bytes(1, integer(1, type) + bytes(2, shape));
}

// Fields of a graph.
inline std::string node(const std::string& type, const std::string& name, const Names& inputs,
                        const Names& outputs, const std::string& more = "") {
  return bytes(1, node_message(type, name, inputs, outputs, more));
}
inline std::string initializer(const std::string& name, int64_t type, const Ints& dims,
                               const std::string& data) {
  return bytes(5, tensor(name, type, dims, data));
}
inline std::string input(const std::string& name, const std::string& type) {
  return bytes(11, bytes(1, name) + bytes(2, type));
}
inline std::string output(const std::string& name, const std::string& type = "") {
  return bytes(12, bytes(1, name) + bytes(2, type));
}

inline std::string opset(const std::string& domain, int64_t version) {
  return bytes(1, domain) + integer(2, version);
}
inline std::string model_header() { return integer(1, 8) + bytes(2, "netloupe"); }
inline std::string model(const std::string& graph, const std::string& more = "",
                         int64_t version = 17) {
  return model_header() + bytes(7, graph) + bytes(8, opset("", version)) + more;
}

// See HeavySample.
void append_chain(SparseFile& file, uint32_t nodes, uint64_t weight_bytes);

}  // namespace netloupe::testing::onnx
