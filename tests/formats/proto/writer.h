// Protobuf fields as strings, which make a message when they are added up.
#pragma once

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <string>
#include <vector>

#include "support/sample.h"

namespace netloupe::testing::wire {

inline std::string varint(uint64_t number) {
  std::array<uint8_t, 10> buffer{};
  uint8_t* end =
      google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(number, buffer.data());
  return {buffer.data(), end};
}

inline std::string integer(uint64_t field, int64_t number) {
  return varint(field * 8) + varint(static_cast<uint64_t>(number));
}

inline std::string real(uint64_t field, float number) {
  return varint(field * 8 + 5) + bytes_of<float>({number});
}

// What comes before `size` bytes.
inline std::string head(uint64_t field, uint64_t size) {
  return varint(field * 8 + 2) + varint(size);
}

inline std::string bytes(uint64_t field, const std::string& content) {
  return head(field, content.size()) + content;
}

inline std::string each(uint64_t field, const std::vector<std::string>& contents) {
  std::string fields;
  for (const std::string& content : contents) fields += bytes(field, content);
  return fields;
}

inline std::string unpacked(uint64_t field, const Ints& numbers) {
  std::string fields;
  for (const int64_t number : numbers) fields += integer(field, number);
  return fields;
}

inline std::string packed(uint64_t field, const Ints& numbers) {
  std::string content;
  for (const int64_t number : numbers) content += varint(static_cast<uint64_t>(number));
  return bytes(field, content);
}

}  // namespace netloupe::testing::wire
