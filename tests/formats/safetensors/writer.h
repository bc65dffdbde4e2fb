// Writes safetensors files for tests.
#pragma once

#include <string>
#include <vector>

#include "support/sample.h"

namespace netloupe::testing::safetensors {

struct Stored {
  std::string name;
  std::string dtype;
  std::string shape;  // As JSON.
  std::string bytes;
};

inline Stored floats(const std::string& name, const std::vector<float>& values) {
  return {name, "F32", cat("[", values.size(), "]"), bytes_of(values)};
}

inline std::string file_of(const std::vector<Stored>& tensors) {
  std::string header = R"({"__metadata__":{"format":"pt"})";
  std::string data;
  for (const Stored& tensor : tensors) {
    header +=
        cat(",\"", tensor.name, R"(":{"dtype":")", tensor.dtype, R"(","shape":)", tensor.shape,
            ",\"data_offsets\":[", data.size(), ",", data.size() + tensor.bytes.size(), "]}");
    data += tensor.bytes;
  }
  header += "}";
  return bytes_of<uint64_t>({header.size()}) + header + data;
}

inline Files sharded() {
  return {{"net.safetensors.index.json", R"({"metadata": {"total_size": 12}, "weight_map": {
             "a": "net-00001-of-00002.safetensors", "b": "net-00002-of-00002.safetensors"}})"},
          {"net-00001-of-00002.safetensors", file_of({floats("a", {1, 2})})},
          {"net-00002-of-00002.safetensors", file_of({floats("b", {3})})}};
}

}  // namespace netloupe::testing::safetensors
