#include "formats/ncnn/decoders.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "tensor/reader.h"

namespace netloupe::ncnn {
namespace {

constexpr uint64_t kMostListedScales = 1 << 16;

class PackedRows final : public Decoder {
 public:
  PackedRows(Range bytes, uint64_t columns, uint32_t bits)
      : bytes_(std::move(bytes)), columns_(columns), bits_(bits) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    if (out.empty()) return;
    const uint64_t start = bit_position(first) / 8;
    const uint64_t end = (bit_position(first + out.size() - 1) + bits_ + 7) / 8;
    Bytes packed = bytes_.slice(start, end - start, "packed weights").read_all();
    packed.push_back(0);  // So that every element can be taken from two bytes.
    for (size_t index = 0; index < out.size(); ++index) {
      const uint64_t position = bit_position(first + index) - start * 8;
      const auto byte = static_cast<size_t>(position / 8);
      const uint32_t pair = packed[byte] | static_cast<uint32_t>(packed[byte + 1]) << 8;
      const auto at_top = static_cast<int32_t>(pair >> position % 8 << (32 - bits_));
      out[index] = static_cast<uint8_t>(at_top >> (32 - bits_));
    }
  }

 private:
  uint64_t bit_position(uint64_t element) const {
    const uint64_t row_bytes = (columns_ * bits_ + 7) / 8;
    return element / columns_ * row_bytes * 8 + element % columns_ * bits_;
  }

  Range bytes_;
  uint64_t columns_;
  uint32_t bits_;
};

class Reciprocals final : public Decoder {
 public:
  explicit Reciprocals(TensorPtr scales) : scales_(std::move(scales)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    Floats numbers(out.size() / sizeof(double));
    TensorReader(scales_).read_numbers(first, numbers);
    std::ranges::transform(numbers, numbers.begin(), reciprocal);
    std::ranges::copy(std::as_bytes(std::span(numbers)), std::as_writable_bytes(out).begin());
  }

 private:
  TensorPtr scales_;
};

// One scale for all, or one for each index of the first axis.
bool is_per_tensor_or_row(const Array& scales, const Ints& dims) {
  const bool spans_rows =
      std::ranges::equal(std::span(scales.block).subspan(1), std::span(dims).subspan(1));
  return spans_rows && (scales.block[0] == 1 || scales.block[0] == dims[0]);
}

}  // namespace

// A channel of zeros has the scale 0.
double reciprocal(double scale) { return scale == 0 ? 0 : 1 / scale; }

TensorPtr packed_rows(Range bytes, const Ints& dims, uint32_t bits) {
  Tensor tensor{.type = bits == 4 ? ElementType::kInt4 : ElementType::kInt8, .dims = dims};
  if (bits != 8) {
    tensor.decoder = std::make_shared<PackedRows>(bytes, dims[1], bits);
    tensor.encoding = cat("rows of ", bits, "-bit integers");
  }
  tensor.bytes = std::move(bytes);
  return seal(std::move(tensor));
}

std::shared_ptr<const Quantization> quantization_from(const Weight& scales, const Ints& dims) {
  Quantization quantization;
  std::optional<Floats> listed;
  if (is_per_tensor_or_row(scales.array, dims)) {
    listed = read_floats(scales.tensor, kMostListedScales);
  }
  if (listed) {
    std::ranges::transform(*listed, std::back_inserter(quantization.scale), reciprocal);
    if (listed->size() > 1) quantization.axis = 0;
  } else {
    const TensorPtr inverted = seal({.type = ElementType::kFloat64,
                                     .dims = scales.tensor->dims,
                                     .bytes = scales.tensor->bytes,
                                     .decoder = std::make_shared<Reciprocals>(scales.tensor)});
    quantization.scheme = cat("blocks of ", shape_text(shape_of(scales.array.block)));
    quantization.blocks = BlockScales{.block = scales.array.block, .scale = inverted};
  }
  return std::make_shared<const Quantization>(std::move(quantization));
}

}  // namespace netloupe::ncnn
