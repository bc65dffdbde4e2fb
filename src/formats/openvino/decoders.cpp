#include "formats/openvino/decoders.h"

#include <array>
#include <bit>
#include <utility>

#include "io/error.h"
#include "tensor/palette.h"

namespace netloupe::openvino {
namespace {

// NormalFloat4: quantiles of a normal distribution, scaled to the range from -1 to 1.
constexpr std::array<float, 16> kNormalFloats{-1.0F,
                                              -0.6961928009986877F,
                                              -0.5250730514526367F,
                                              -0.39491748809814453F,
                                              -0.28444138169288635F,
                                              -0.18477343022823334F,
                                              -0.09105003625154495F,
                                              0.0F,
                                              0.07958029955625534F,
                                              0.16093020141124725F,
                                              0.24611230194568634F,
                                              0.33791524171829224F,
                                              0.44070982933044434F,
                                              0.5626170039176941F,
                                              0.7229568362236023F,
                                              1.0F};

TensorPtr normal_floats(Tensor indexes) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof kNormalFloats>>(kNormalFloats);
  indexes.type = ElementType::kUint4;
  return palette_tensor(seal(std::move(indexes)),
                        seal({.type = ElementType::kFloat32,
                              .dims = {kNormalFloats.size()},
                              .bytes = Range(Bytes(bytes.begin(), bytes.end()))}));
}

// A byte's first element is its highest bit.
class HighBitFirst final : public Decoder {
 public:
  explicit HighBitFirst(Range bytes) : bytes_(std::move(bytes)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const size_t skipped = first % 8;
    const Bytes packed = bytes_.slice(first / 8, (skipped + out.size() + 7) / 8, "bits").read_all();
    for (size_t index = 0; index < out.size(); ++index) {
      const size_t bit = skipped + index;
      out[index] = (packed[bit / 8] >> (7 - bit % 8)) & 1;
    }
  }

 private:
  Range bytes_;
};

// A count, one more offset than that, and the strings, from whose start the offsets count.
class PackedStrings final : public Decoder {
 public:
  explicit PackedStrings(Range bytes) : bytes_(std::move(bytes)) {}

  std::vector<std::string> read_strings(uint64_t first, size_t count) const override {
    const uint64_t total = bytes_.load<uint32_t>(0, "the number of strings");
    if (first + count > total) fail("it holds only ", total, " strings");
    const Range letters = bytes_.from(4 * (total + 2), "the strings");
    std::vector<std::string> strings;
    for (uint64_t index = first; index < first + count; ++index) {
      const auto start = bytes_.load<uint32_t>(4 * (index + 1), "a string's start");
      const auto end = bytes_.load<uint32_t>(4 * (index + 2), "a string's end");
      if (end < start) fail("string ", index, " ends before it starts");
      strings.push_back(letters.slice(start, end - start, "a string").read_text());
    }
    return strings;
  }

 private:
  Range bytes_;
};

}  // namespace

TensorPtr decoded(Tensor tensor, std::string_view type) {
  if (lowercase(type) == "nf4") return normal_floats(std::move(tensor));
  switch (tensor.type) {
    case ElementType::kUint1: tensor.decoder = std::make_shared<HighBitFirst>(tensor.bytes); break;
    case ElementType::kString:
      tensor.decoder = std::make_shared<PackedStrings>(tensor.bytes);
      break;
    case ElementType::kUint2:
    case ElementType::kUint3:
    case ElementType::kUint6:
      tensor.unavailable = cat("the packing of ", type, " is not read");
      break;
    default: break;
  }
  return seal(std::move(tensor));
}

}  // namespace netloupe::openvino
