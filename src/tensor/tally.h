// Counting special elements at the speed of memory, sixteen bytes at a time.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace netloupe {

// Elements are taken as unsigned integers, and masked first.
struct TallyRule {
  uint32_t mask = UINT32_MAX;
  std::array<uint32_t, 4> targets{};
  uint32_t threshold = UINT32_MAX;
};

struct Tally {
  std::array<uint64_t, 4> equal{};  // To each target.
  uint64_t above = 0;               // The threshold.
};

// Adds to the counts. `width` is 1, 2 or 4 bytes.
void tally(std::span<const uint8_t> elements, uint32_t width, const TallyRule& rule, Tally& counts);

}  // namespace netloupe
