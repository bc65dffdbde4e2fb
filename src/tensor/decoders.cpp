#include "tensor/decoders.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "tensor/elements.h"
#include "tensor/reader.h"

namespace netloupe {
namespace {

class BigEndianDecoder final : public Decoder {
 public:
  BigEndianDecoder(Range bytes, ElementType type) : bytes_(std::move(bytes)), type_(type) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    bytes_.read(first * byte_width(type_), out, "tensor data");
    const size_t width = byte_width(type_) / (is_complex(type_) ? 2 : 1);
    for (size_t start = 0; start < out.size(); start += width) {
      std::ranges::reverse(out.subspan(start, width));
    }
  }

 private:
  Range bytes_;
  ElementType type_;
};

class HighBitsFirstDecoder final : public Decoder {
 public:
  HighBitsFirstDecoder(Range bytes, uint32_t bits) : bytes_(std::move(bytes)), bits_(bits) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    uint64_t bit = first * bits_ % 8;
    const auto size = static_cast<size_t>((bit + uint64_t{out.size()} * bits_ + 7) / 8);
    Bytes packed(size + 1);  // So that every element can be taken from two bytes.
    bytes_.read(first * bits_ / 8, std::span(packed).first(size), "tensor data");
    for (uint8_t& number : out) {
      const auto byte = static_cast<size_t>(bit / 8);
      const uint32_t pair = packed[byte] << 8 | packed[byte + 1];
      number = pair >> (16 - bit % 8 - bits_) & ((1U << bits_) - 1);
      bit += bits_;
    }
  }

 private:
  Range bytes_;
  uint32_t bits_;
};

class LowBitsFirstDecoder final : public Decoder {
 public:
  LowBitsFirstDecoder(TensorPtr bytes, ElementType type) : bytes_(std::move(bytes)), type_(type) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    // Every eighth element starts on a byte.
    const auto skipped = static_cast<size_t>(first % 8);
    Bytes packed(((skipped + out.size()) * bit_width(type_) + 7) / 8);
    TensorReader(bytes_).read(first / 8 * bit_width(type_), packed);
    unpack(type_, packed, skipped, out);
  }

 private:
  TensorPtr bytes_;
  ElementType type_;
};

class StringListDecoder final : public Decoder {
 public:
  explicit StringListDecoder(std::vector<std::string> strings) : strings_(std::move(strings)) {}

  std::vector<std::string> read_strings(uint64_t first, size_t count) const override {
    if (first + count > strings_.size()) fail("it has only ", strings_.size(), " strings");
    const auto wanted = std::span(strings_).subspan(static_cast<size_t>(first), count);
    return {wanted.begin(), wanted.end()};
  }

 private:
  std::vector<std::string> strings_;
};

}  // namespace

std::shared_ptr<const Decoder> big_endian_decoder(Range bytes, ElementType type) {
  return std::make_shared<BigEndianDecoder>(std::move(bytes), type);
}

std::shared_ptr<const Decoder> high_bits_first_decoder(Range bytes, uint32_t bits) {
  return std::make_shared<HighBitsFirstDecoder>(std::move(bytes), bits);
}

std::shared_ptr<const Decoder> low_bits_first_decoder(TensorPtr bytes, ElementType type) {
  return std::make_shared<LowBitsFirstDecoder>(std::move(bytes), type);
}

std::shared_ptr<const Decoder> string_list_decoder(std::vector<std::string> strings) {
  return std::make_shared<StringListDecoder>(std::move(strings));
}

}  // namespace netloupe
