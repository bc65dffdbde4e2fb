#include "tensor/tally.h"

#include <algorithm>
#include <cstring>

namespace netloupe {
namespace {

constexpr size_t kVectorBytes = 16;
// As many vectors as an 8-bit counter can take.
constexpr size_t kBlockBytes = 255 * kVectorBytes;

template <class Lane>
void tally_block(std::span<const uint8_t> block, const TallyRule& rule, Tally& counts) {
  // Clang's portable vectors become SIMD in WebAssembly and natively. A true comparison is -1.
  using Vector [[gnu::vector_size(kVectorBytes)]] = Lane;
  const auto mask = static_cast<Lane>(rule.mask);
  const auto threshold = static_cast<Lane>(rule.threshold);
  const auto target = [&](size_t index) { return static_cast<Lane>(rule.targets[index]); };

  std::array<Vector, 4> equal{};
  Vector above{};
  size_t offset = 0;
  for (; offset + kVectorBytes <= block.size(); offset += kVectorBytes) {
    Vector lanes;
    std::memcpy(&lanes, block.data() + offset, kVectorBytes);
    lanes &= mask;
#pragma clang loop unroll(full)
    for (size_t index = 0; index < 4; ++index) equal[index] -= lanes == target(index);
    above -= lanes > threshold;
  }
  for (size_t lane = 0; lane < kVectorBytes / sizeof(Lane); ++lane) {
    for (size_t index = 0; index < 4; ++index) counts.equal[index] += equal[index][lane];
    counts.above += above[lane];
  }

  for (; offset < block.size(); offset += sizeof(Lane)) {
    Lane element = 0;
    std::memcpy(&element, block.data() + offset, sizeof element);
    element &= mask;
    for (size_t index = 0; index < 4; ++index) counts.equal[index] += element == target(index);
    counts.above += element > threshold;
  }
}

}  // namespace

void tally(std::span<const uint8_t> elements, uint32_t width, const TallyRule& rule,
           Tally& counts) {
  const auto count_block = width == 1   ? tally_block<uint8_t>
                           : width == 2 ? tally_block<uint16_t>
                                        : tally_block<uint32_t>;
  for (size_t offset = 0; offset < elements.size(); offset += kBlockBytes) {
    count_block(elements.subspan(offset, std::min(kBlockBytes, elements.size() - offset)), rule,
                counts);
  }
}

}  // namespace netloupe
