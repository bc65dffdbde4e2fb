// Kinds of file that we know by sight, and don't read.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace netloupe {

struct OtherKind {
  enum class Role : uint8_t { kModel, kArchive, kData };

  Role role;
  std::string_view title;  // "a Keras model"
};

// By the file's first bytes, or else by its name, which is in lower case.
std::optional<OtherKind> other_kind(std::string_view name, std::string_view head);

// `endings` are parted by spaces.
bool ends_with_any(std::string_view name, std::string_view endings);

}  // namespace netloupe
