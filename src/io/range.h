// A checked stretch of a file. Holding one reads nothing.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "io/source.h"

namespace netloupe {

static_assert(std::endian::native == std::endian::little, "every format here is little-endian");

// `what` names the thing being read, for the message when the file is too short.
class Range {
 public:
  Range() = default;
  explicit Range(SourcePtr source);
  explicit Range(Bytes bytes);
  static Range of_text(std::string_view text);

  uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  uint64_t file_offset() const { return offset_; }
  const Source* source() const { return source_.get(); }

  bool holds(uint64_t offset, uint64_t size) const {
    return offset <= size_ && size <= size_ - offset;
  }
  Range slice(uint64_t offset, uint64_t size, std::string_view what) const;
  Range from(uint64_t offset, std::string_view what) const;

  void read(uint64_t offset, std::span<uint8_t> out, std::string_view what) const;
  Bytes read_all() const;
  std::string read_text() const;
  // At most `size` bytes from the start.
  std::string head(size_t size) const;
  bool has_bytes_at(uint64_t offset, std::string_view bytes) const;

  template <class Number>
  Number load(uint64_t offset, std::string_view what) const {
    Number number;
    read(offset, {reinterpret_cast<uint8_t*>(&number), sizeof number}, what);
    return number;
  }

 private:
  void require(uint64_t offset, uint64_t size, std::string_view what) const;

  SourcePtr source_;
  uint64_t offset_ = 0;
  uint64_t size_ = 0;
};

// Reads a range from front to back.
class Cursor {
 public:
  explicit Cursor(Range range) : range_(std::move(range)) {}

  uint64_t position() const { return position_; }
  uint64_t remaining() const { return range_.size() - position_; }
  bool at_end() const { return remaining() == 0; }

  template <class Number>
  Number read(std::string_view what) {
    const auto number = range_.load<Number>(position_, what);
    position_ += sizeof number;
    return number;
  }
  Range take(uint64_t size, std::string_view what);
  // A field of fixed size that holds text up to its first NUL.
  std::string padded_text(uint64_t size, std::string_view what);

 private:
  Range range_;
  uint64_t position_ = 0;
};

}  // namespace netloupe
