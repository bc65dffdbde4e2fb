// Writes GGUF files for tests.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "support/sample.h"

namespace netloupe::testing::gguf {

enum ValueType : uint8_t { kUint32 = 4, kFloat32 = 6, kString = 8, kArray = 9, kUint64 = 10 };
enum TensorType : uint8_t { kF32 = 0, kQ4_0 = 2, kQ8_0 = 8, kQ4_K = 12, kIq2Xxs = 16, kMxfp4 = 39 };

class Writer {
 public:
  explicit Writer(uint32_t version = 3, bool big_endian = false)
      : version_(version), big_endian_(big_endian) {}

  template <class Number>
  std::string number(Number value) const {
    std::string bytes = bytes_of<Number>({value});
    if (big_endian_) std::ranges::reverse(bytes);
    return bytes;
  }
  std::string count(uint64_t value) const {
    return version_ == 1 ? number(static_cast<uint32_t>(value)) : number(value);
  }
  std::string string(const std::string& text) const { return count(text.size()) + text; }
  std::string array(uint32_t type, uint64_t length, const std::string& items) const {
    return number(type) + count(length) + items;
  }
  std::string floats(const std::vector<float>& values) const {
    std::string bytes;
    for (const float value : values) bytes += number(value);
    return bytes;
  }

  void key(const std::string& name, uint32_t type, const std::string& value) {
    keys_ += string(name) + number(type) + value;
    ++key_count_;
  }
  void vocabulary(uint32_t size) {
    std::string tokens;
    for (uint32_t token = 0; token < size; ++token) tokens += string(cat("token", token));
    key("tokenizer.ggml.tokens", kArray, array(kString, size, tokens));
  }

  // The shape is outermost first.
  void tensor(const std::string& name, const Ints& shape, uint32_t type, const std::string& bytes) {
    tensors_ += string(name) + number(static_cast<uint32_t>(shape.size()));
    for (size_t axis = shape.size(); axis-- > 0;) tensors_ += count(shape[axis]);
    tensors_ += number(type) + number<uint64_t>(data_.size());
    data_ = padded(data_ + bytes);
    ++tensor_count_;
  }

  std::string header() const {
    return "GGUF" + number(version_) + count(tensor_count_) + count(key_count_) + keys_ + tensors_;
  }
  std::string file() const { return padded(header()) + data_; }

 private:
  static std::string padded(std::string bytes) {
    bytes.resize((bytes.size() + 31) / 32 * 32);
    return bytes;
  }

  uint32_t version_;
  bool big_endian_;
  std::string keys_, tensors_, data_;
  uint64_t key_count_ = 0, tensor_count_ = 0;
};

inline constexpr uint16_t kOneHalf = 0x3800;  // As float16.

// A Q8_0 block of -8, -7.5, … 7.5.
inline std::string ramp_block(const Writer& writer) {
  std::string block = writer.number(kOneHalf);
  for (int code = -16; code < 16; ++code) block += static_cast<char>(code);
  return block;
}

}  // namespace netloupe::testing::gguf
