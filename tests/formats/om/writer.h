// OM files for tests. The field numbers are spelt out again, so as to check the reader's.
#pragma once

#include <string>
#include <vector>

#include "formats/proto/sparse_file.h"
#include "formats/proto/writer.h"

namespace netloupe::testing::om {

using namespace wire;
using Names = std::vector<std::string>;

inline constexpr int64_t kFloat32 = 1;
inline constexpr int64_t kFloat16 = 2;
inline constexpr int64_t kInt8 = 3;

// AttrDefs.
inline std::string text(const std::string& value) { return bytes(2, value); }
inline std::string number(int64_t value) { return integer(3, value); }
inline std::string numbers(const Ints& values) {
  return bytes(1, packed(3, values) + integer(20, 2));
}
inline std::string texts(const Names& values) { return bytes(1, each(2, values) + integer(20, 1)); }

inline std::string entry(uint64_t field, const std::string& key, const std::string& value) {
  return bytes(field, bytes(1, key) + bytes(2, value));
}
// As a field of an operator, and of a model.
inline std::string attribute(const std::string& key, const std::string& value) {
  return entry(10, key, value);
}
inline std::string fact(const std::string& key, const std::string& value) {
  return entry(11, key, value);
}
// The coded name at that place in the model's list.
inline std::string coded(int index) {
  std::string key{'\0', static_cast<char>(index % 127 + 1)};
  if (index >= 127) key += static_cast<char>(index / 127 + 1);
  return key;
}

// A TensorDescriptor, and further fields of one.
inline std::string descriptor(int64_t type, const Ints& dims, const std::string& layout) {
  return integer(2, type) + bytes(3, packed(1, dims)) + bytes(4, layout);
}
inline std::string origin(const Ints& dims, const std::string& layout) {
  return entry(5, "origin_shape", numbers(dims)) + entry(5, "origin_format", text(layout));
}
inline std::string place(uint64_t offset, uint64_t size) {
  return integer(11, static_cast<int64_t>(size)) + integer(18, static_cast<int64_t>(offset));
}
// As ATC describes a value that isn't tiled.
inline std::string plain(int64_t type, const Ints& dims, const std::string& layout = "ND") {
  return descriptor(type, dims, layout) + origin(dims, layout);
}

// Fields of a graph.
inline std::string op(const std::string& type, const std::string& name, const Names& inputs,
                      const Names& outputs, const std::string& more = "") {
  return bytes(6, bytes(1, name) + bytes(2, type) + each(5, inputs) + more + each(34, outputs));
}
inline std::string constant(const std::string& name, const std::string& described,
                            const std::string& data = "", const std::string& key = "value") {
  return op("Const", name, {}, {described},
            attribute(key, bytes(12, bytes(1, described) + bytes(2, data))));
}

// A field of a model.
inline std::string graph(const std::string& name, const std::string& operators) {
  return bytes(7, bytes(1, name) + operators);
}

struct Header {
  bool is_second = true;
  bool is_wide = true;
  bool is_hiai = false;
  char type = 0;
  uint32_t models = 1;
};

struct Partition {
  uint64_t type;
  std::string content;
  uint64_t more = 0;  // Bytes that the caller appends to the last partition.
};

std::string header(const Header& options, uint64_t payload_size);
std::string table(bool is_wide, const std::vector<Partition>& partitions);
std::string imod(const Header& options, const std::vector<Partition>& partitions);

// See HeavySample.
void append_chain(SparseFile& file, uint32_t nodes, uint64_t weight_bytes);

}  // namespace netloupe::testing::om
