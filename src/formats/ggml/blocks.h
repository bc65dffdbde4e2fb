// GGML's block encodings, which GGUF and Circle use. A block holds a run of small integers, the
// codes, with the scales that turn them into weights.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/element_type.h"

namespace netloupe::ggml {

// The bytes of one block.
struct Packed {
  const uint8_t* bytes;
  bool big_endian;

  float half(size_t offset) const;
};

// One block, unpacked: weight = scale * level(code) + offset.
struct Block {
  static constexpr size_t kMostCodes = 256;
  static constexpr size_t kGroup = 16;  // So many codes share a scale and an offset.

  std::array<int8_t, kMostCodes> codes{};
  std::array<float, kMostCodes / kGroup> scales{};
  std::array<float, kMostCodes / kGroup> offsets{};
};

using Levels = std::array<float, 16>;

struct BlockType {
  const char* name;
  uint32_t length;  // In elements.
  uint32_t bytes;
  ElementType code_type = ElementType::kUnknown;
  void (*unpack)(Packed packed, Block& block) = nullptr;  // Null if we know only the size.
  const Levels* levels = nullptr;                         // Null if a code is its own level.
};

// By its name, such as "Q4_K"; null if there is none.
const BlockType* block_type(std::string_view name);

}  // namespace netloupe::ggml
