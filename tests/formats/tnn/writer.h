// Writes TNN's two files, for samples and tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/text.h"
#include "support/sample.h"

namespace netloupe::testing::tnn {

inline constexpr uint32_t kV1 = 0xFABC0002;
inline constexpr uint32_t kV2 = 0xFABC0004;
enum DataType : uint8_t { kFloat = 0, kHalf = 1, kInt8 = 2, kInt32 = 3 };

inline std::string word(uint64_t number) {
  return bytes_of<uint32_t>({static_cast<uint32_t>(number)});
}

inline std::string str(const std::string& text) { return word(text.size()) + text; }

inline std::string buffer_header(uint32_t magic, DataType type, uint64_t size,
                                 const std::vector<int32_t>& dims = {}) {
  const std::string shape = magic == kV2 && size > 0 ? word(dims.size()) + bytes_of(dims) : "";
  return word(magic) + word(type) + word(size) + shape;
}

inline std::string buffer(uint32_t magic, DataType type, const std::string& data,
                          const std::vector<int32_t>& dims = {}) {
  return buffer_header(magic, type, data.size(), dims) + data;
}

inline std::string floats(uint32_t magic, const std::vector<float>& numbers,
                          const std::vector<int32_t>& dims = {}) {
  return buffer(magic, kFloat, bytes_of(numbers), dims);
}

inline std::string record(const std::string& type, const std::string& name,
                          const std::string& resources) {
  return word(0) + str(type) + str(name) + resources;
}

// `rest` is the bias, if there is one, and the scales.
inline std::string convolution(const std::string& name, bool has_bias, const std::string& weight,
                               const std::string& rest = "") {
  return record("Convolution", name, str(name) + word(has_bias ? 1 : 0) + weight + rest);
}

inline std::string weight_file(uint32_t magic, const std::vector<std::string>& records) {
  return word(magic) + word(records.size()) + join(records, "");
}

inline std::string proto(uint32_t magic, const std::string& inputs, const std::string& outputs,
                         const std::vector<std::string>& layers) {
  std::string text = cat("\"1 0 1 ", magic, " ,\"\n\"", inputs, " ,\"\n\" ,\"\n\"", outputs,
                         " ,\"\n\" ", layers.size(), " ,\"\n");
  for (const std::string& layer : layers) text += "\"" + layer + " ,\"\n";
  return text;
}

// The samples that tests vary.
Files convnet();
Files version_1();
Files quantized();

}  // namespace netloupe::testing::tnn
