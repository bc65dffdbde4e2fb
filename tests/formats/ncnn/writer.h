// Writes ncnn's graphs and weight files.
#pragma once

#include <string>
#include <vector>

#include "support/sample.h"

namespace netloupe::testing::ncnn {

inline std::string param(const std::vector<std::string>& layers) {
  return cat("7767517\n", layers.size(), " ", 2 * layers.size(), "\n", join(layers, "\n"), "\n");
}

inline std::string plain(const std::vector<float>& numbers) { return bytes_of(numbers); }

inline std::string tagged(uint32_t tag, std::string bytes) {
  bytes.resize((bytes.size() + 3) / 4 * 4);
  return bytes_of<uint32_t>({tag}) + bytes;
}
inline std::string float32(const std::vector<float>& numbers) { return tagged(0, plain(numbers)); }
inline std::string float16(const std::vector<uint16_t>& bits) {
  return tagged(0x01306B47, bytes_of(bits));
}
inline std::string int8(const std::vector<int8_t>& numbers) {
  return tagged(0x000D4B38, bytes_of(numbers));
}

// Index i stands for i / 2.
inline std::string palette(const std::vector<uint8_t>& indexes) {
  std::vector<float> halves;
  for (int index = 0; index < 256; ++index) halves.push_back(static_cast<float>(index) / 2);
  return tagged(1, plain(halves) + bytes_of(indexes));
}

Files convnet();
Files encodings();
Files binary();
Files pnnx();

}  // namespace netloupe::testing::ncnn
