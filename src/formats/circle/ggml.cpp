#include "formats/circle/ggml.h"

#include <algorithm>
#include <utility>

#include "io/text.h"
#include "tensor/elements.h"

namespace netloupe::circle {
namespace {

constexpr size_t kBlockLength = 32;

// A block starts with its scale as float16, and ends with its elements.
struct Encoding {
  int8_t number;
  const char* name;
  ElementType type;
  size_t block_bytes;
  bool has_minimum;  // A second float16, which is added after scaling.
};

constexpr Encoding kEncodings[] = {{-2, "GGML Q4_0", ElementType::kInt4, 18, false},
                                   {-3, "GGML Q4_1", ElementType::kUint4, 20, true},
                                   {-4, "GGML Q8_0", ElementType::kInt8, 34, false},
                                   {-5, "GGML Q8_1", ElementType::kInt8, 36, false}};

float half_at(const uint8_t* bytes) {
  return float_from_half(static_cast<uint16_t>(bytes[0] | bytes[1] << 8));
}

class GgmlDecoder final : public Decoder {
 public:
  GgmlDecoder(const Encoding& encoding, Range bytes)
      : encoding_(encoding), bytes_(std::move(bytes)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const Bytes blocks = read_blocks(first, out.size());
    auto index = static_cast<size_t>(first % kBlockLength);
    for (uint8_t& element : out) element = static_cast<uint8_t>(element_at(blocks, index++));
  }

  bool has_real_values() const override { return true; }

  void read_real(uint64_t first, std::span<double> out) const override {
    const Bytes blocks = read_blocks(first, out.size());
    auto index = static_cast<size_t>(first % kBlockLength);
    for (double& number : out) {
      const uint8_t* block = block_of(blocks, index);
      const double minimum = encoding_.has_minimum ? half_at(block + 2) : 0;
      number = (double{half_at(block)} * element_at(blocks, index++)) + minimum;
    }
  }

 private:
  Bytes read_blocks(uint64_t first, size_t count) const {
    const uint64_t start = first / kBlockLength;
    const uint64_t end = (first + count + kBlockLength - 1) / kBlockLength;
    const size_t size = encoding_.block_bytes;
    return bytes_.slice(start * size, (end - start) * size, "a block").read_all();
  }

  const uint8_t* block_of(const Bytes& blocks, size_t index) const {
    return &blocks[index / kBlockLength * encoding_.block_bytes];
  }

  int element_at(const Bytes& blocks, size_t index) const {
    const uint8_t* end = block_of(blocks, index) + encoding_.block_bytes;
    const size_t place = index % kBlockLength;
    if (encoding_.type == ElementType::kInt8) {
      return static_cast<int8_t>((end - kBlockLength)[place]);  // NOLINT(*-signed-char-misuse)
    }
    // The low nibbles are the first half of the block, and the high ones the second.
    constexpr size_t kHalf = kBlockLength / 2;
    const uint8_t pair = (end - kHalf)[place % kHalf];
    const int nibble = place < kHalf ? pair & 0xf : pair >> 4;
    return encoding_.type == ElementType::kInt4 ? nibble - 8 : nibble;
  }

  const Encoding& encoding_;
  Range bytes_;
};

}  // namespace

void apply_ggml_type(int8_t type, Tensor& data, Value& value) {
  const auto* encoding = std::ranges::find(kEncodings, type, &Encoding::number);
  if (encoding == std::end(kEncodings)) return;
  data.type = encoding->type;
  data.encoding = encoding->name;
  data.decoder = std::make_shared<GgmlDecoder>(*encoding, data.bytes);
  value.quantization = std::make_shared<const Quantization>(
      Quantization{.scheme = cat(encoding->name, ", blocks of ", kBlockLength)});

  const uint64_t blocks = (element_count(data.dims).value_or(0) + kBlockLength - 1) / kBlockLength;
  const uint64_t needed = blocks * encoding->block_bytes;
  if (!data.bytes.empty() && data.bytes.size() < needed) {
    data.unavailable =
        cat("its shape needs ", needed, " bytes, but the file has ", data.bytes.size());
  }
}

}  // namespace netloupe::circle
