// Reads the numbers and strings of a GGUF header, in the file's byte order and version.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "io/range.h"

namespace netloupe::gguf {

struct Dialect {
  uint32_t version = 3;
  bool big_endian = false;
};

class Stream {
 public:
  Stream(Range bytes, Dialect dialect) : bytes_(std::move(bytes)), dialect_(dialect) {}

  Dialect dialect() const { return dialect_; }
  uint64_t position() const { return position_; }
  uint64_t remaining() const { return bytes_.size() - position_; }

  template <class Number>
  Number number(std::string_view what) {
    auto bytes = bytes_.load<std::array<uint8_t, sizeof(Number)>>(position_, what);
    position_ += sizeof(Number);
    if (dialect_.big_endian) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
  }
  // A count, a size or a length.
  uint64_t count(std::string_view what);
  std::string string(std::string_view what);
  Range take(uint64_t size, std::string_view what);
  // The bytes of so many strings, without making any.
  Range take_strings(uint64_t count, std::string_view what);

 private:
  Range bytes_;
  Dialect dialect_;
  uint64_t position_ = 0;
};

}  // namespace netloupe::gguf
