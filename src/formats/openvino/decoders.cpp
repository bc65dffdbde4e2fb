#include "formats/openvino/decoders.h"

#include <array>
#include <bit>
#include <utility>

#include "io/error.h"
#include "tensor/decoders.h"
#include "tensor/palette.h"

namespace netloupe::openvino {
namespace {

TensorPtr normal_floats(Tensor indexes) {
  const auto bytes =
      std::bit_cast<std::array<uint8_t, sizeof kNormalFloat4Levels>>(kNormalFloat4Levels);
  indexes.type = ElementType::kUint4;
  return palette_tensor(seal(std::move(indexes)),
                        seal({.type = ElementType::kFloat32,
                              .dims = {kNormalFloat4Levels.size()},
                              .bytes = Range(Bytes(bytes.begin(), bytes.end()))}));
}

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
    case ElementType::kUint1: tensor.decoder = high_bits_first_decoder(tensor.bytes, 1); break;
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
