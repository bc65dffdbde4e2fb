// Walks protobuf messages where they lie in a file. Only the heads of fields are read, so weights
// stay in the file, at any depth and any offset.
// https://protobuf.dev/programming-guides/encoding/
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/range.h"
#include "model/shape.h"

namespace netloupe::proto {

enum class Wire : uint8_t { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5, kAbsent = 7 };

class Field;
class Fields;

// A message is a field whose bytes are further fields.
using Message = Field;

// The bytes of an outermost message. It must outlive the fields that come from it.
class File {
 public:
  explicit File(Range bytes);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  Message root();

 private:
  friend class Field;
  friend class Fields;
  friend class Repeated;

  // Blocks are aligned like the source's pages, so filling one never fetches a page in vain.
  static constexpr size_t kBlock = 1024;

  // At most a block's worth, valid until the next call.
  const uint8_t* peek(uint64_t offset, size_t size);

  Range bytes_;
  uint64_t window_start_ = 0;
  uint64_t window_end_ = 0;
  std::array<uint8_t, 2 * kBlock> window_;
};

// As in protobuf, a field that is absent or has another wire type reads as zero or empty.
class Field {
 public:
  uint32_t number() const { return number_; }
  Wire wire() const { return wire_; }
  explicit operator bool() const { return wire_ != Wire::kAbsent; }
  // The file ends inside it. Only surviving_fields() gives such a field.
  bool is_cut() const { return is_cut_; }

  int64_t integer() const { return wire_ == Wire::kVarint ? static_cast<int64_t>(bits_) : 0; }
  double real() const;  // A float or a double.
  uint64_t bits() const { return bits_; }
  uint64_t size() const { return end_ - start_; }
  std::string text() const;
  Range bytes() const;

  // The rest treat the field as a message.
  Fields fields() const;
  // For a message that may be cut short: the last field is then marked, rather than an error.
  Fields surviving_fields() const;
  // Each of these walks the whole message, so they suit small ones.
  Field operator[](uint32_t number) const;  // Its last occurrence.
  Fields each(uint32_t number) const;
  std::vector<std::string> texts(uint32_t number) const;
  Ints integers(uint32_t number) const;  // Packed or not.
  Floats floats(uint32_t number) const;

 private:
  friend class File;
  friend class Fields;
  friend class Repeated;

  File* file_ = nullptr;
  uint64_t start_ = 0;  // Of the bytes; a number has none.
  uint64_t end_ = 0;
  uint64_t bits_ = 0;
  uint32_t number_ = 0;
  Wire wire_ = Wire::kAbsent;
  bool is_cut_ = false;
};

// The fields of a message in the file's order, for a range-based for loop.
class Fields {
 public:
  struct End {};

  Fields& begin() { return ++*this; }
  static End end() { return {}; }
  bool operator==(End /*end*/) const { return !field_; }
  const Field& operator*() const { return field_; }
  Fields& operator++();

 private:
  friend class Field;
  friend class Repeated;
  Fields(const Message& message, uint32_t wanted, bool tolerates_cut);

  void read_field();
  void end_inside_field(uint64_t head, std::string_view problem);

  Field field_;
  uint64_t position_;
  uint64_t end_;
  uint32_t wanted_;  // 0 for all.
  bool tolerates_cut_;
};

// The elements of a repeated field one by one, packed or not, however often the field recurs.
// A copy goes on from the same place.
class Repeated {
 public:
  Repeated(const Message& message, uint32_t number, Wire wire);

  // Absent after the last one.
  Field next();

 private:
  Fields occurrences_;
  Field packed_;  // What is left of a packed occurrence.
  Wire wire_;
};

}  // namespace netloupe::proto
