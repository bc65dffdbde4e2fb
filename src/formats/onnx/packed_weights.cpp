#include "formats/onnx/packed_weights.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "formats/onnx/constants.h"
#include "io/text.h"
#include "tensor/decoders.h"
#include "tensor/reader.h"

namespace netloupe::onnx {
namespace {

constexpr int64_t kLargestSize = int64_t{1} << 31;
constexpr const char* kMisfit = "its size doesn't fit its node's attributes";

// 0 unless it is a usable size.
int64_t size_attribute(const Node& node, std::string_view name) {
  const int64_t size = node.attribute(name).as_int().value_or(0);
  return size > 0 && size <= kLargestSize ? size : 0;
}

int64_t parts_of(int64_t whole, int64_t part) { return (whole + part - 1) / part; }

// Leaves out the padding at the end of each row.
class RowsDecoder final : public Decoder {
 public:
  RowsDecoder(TensorPtr padded, uint64_t length) : padded_(std::move(padded)), length_(length) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const TensorReader reader(padded_);
    const auto stride = static_cast<uint64_t>(padded_->dims.back());
    while (!out.empty()) {
      const uint64_t column = first % length_;
      const auto count = static_cast<size_t>(std::min<uint64_t>(out.size(), length_ - column));
      reader.read(first / length_ * stride + column, out.first(count));
      first += count;
      out = out.subspan(count);
    }
  }

 private:
  TensorPtr padded_;
  uint64_t length_;
};

// The numbers in a tensor of bytes, where each row starts on a byte. Null if they don't fit.
TensorPtr unpacked_rows(const TensorPtr& bytes, int64_t bits, Ints dims) {
  const ElementType type = type_named(cat("uint", bits));
  const uint64_t length = dims.empty() ? 0 : static_cast<uint64_t>(dims.back());
  const uint64_t count = element_count(dims).value_or(0);
  const uint64_t byte_count = element_count(bytes->dims).value_or(0);
  if (bytes->type != ElementType::kUint8 || bit_width(type) == 0 || bits > 8 || count == 0) {
    return nullptr;
  }
  const uint64_t rows = count / length;
  const uint64_t row_bits = byte_count / rows * 8;
  if (byte_count % rows != 0 || row_bits % bits != 0 || row_bits / bits < length) return nullptr;

  Tensor padded = *bytes;
  padded.type = type;
  padded.dims = {static_cast<int64_t>(rows), static_cast<int64_t>(row_bits / bits)};
  if (bytes->decoder && bits < 8) padded.decoder = low_bits_first_decoder(bytes, type);
  Tensor numbers = padded;
  numbers.dims = std::move(dims);
  if (row_bits / bits > length) {
    numbers.decoder = std::make_shared<RowsDecoder>(seal(std::move(padded)), length);
  }
  return seal(std::move(numbers));
}

// Blocks run along one axis, and zero points are packed like the numbers unless they are floats.
Quantization unsigned_blocks(const PackedOperands& operands, int64_t bits, const Ints& dims,
                             size_t axis, int64_t block_size) {
  BlockScales blocks{.block = Ints(dims.size(), 1),
                     .scale = operands.scales,
                     .zero_point = operands.zero_points,
                     .unpacked = unpacked_rows(operands.data, bits, dims)};
  if (!blocks.unpacked) return {.scheme = kMisfit};
  blocks.block[axis] = block_size;
  if (!blocks.zero_point) {
    const Bytes middle{static_cast<uint8_t>(1 << (bits - 1))};
    blocks.zero_point = seal({.type = ElementType::kUint8, .bytes = Range(middle)});
  } else if (blocks.zero_point->type == ElementType::kUint8) {
    Ints block_counts = dims;
    block_counts[axis] = parts_of(dims[axis], block_size);
    blocks.zero_point = unpacked_rows(blocks.zero_point, bits, std::move(block_counts));
    if (!blocks.zero_point) return {.scheme = "its zero points don't fit its blocks"};
  }
  return {.scheme = cat(bits, " bits in blocks of ", block_size), .blocks = std::move(blocks)};
}

using Levels = std::array<float, 16>;

// The two kinds of four-bit float of the bitsandbytes library, as fractions of a block's largest.
constexpr Levels kFloat4Levels{0,    1.F / 192,  2.F / 3,  1,  1.F / 3,  0.5F,  1.F / 6,  0.25F,
                               -0.F, -1.F / 192, -2.F / 3, -1, -1.F / 3, -0.5F, -1.F / 6, -0.25F};

// The first number of each byte is in its upper half.
class LevelsDecoder final : public Decoder {
 public:
  LevelsDecoder(TensorPtr bytes, const Levels& levels)
      : bytes_(std::move(bytes)), levels_(levels) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const size_t count = out.size() / sizeof(float);
    const auto skipped = static_cast<size_t>(first % 2);
    Bytes packed((skipped + count + 1) / 2);
    TensorReader(bytes_).read(first / 2, packed);
    for (size_t index = 0; index < count; ++index) {
      const uint8_t pair = packed[(skipped + index) / 2];
      const float level = levels_[(skipped + index) % 2 == 0 ? pair >> 4 : pair & 15];
      std::memcpy(&out[index * sizeof level], &level, sizeof level);
    }
  }

 private:
  TensorPtr bytes_;
  const Levels& levels_;
};

}  // namespace

Quantization matmul_n_bits(const Node& node, const PackedOperands& operands) {
  constexpr size_t kGroupIndexes = 4;
  if (operand(node, kGroupIndexes) != kNone) return {.scheme = "its columns are grouped by g_idx"};
  if (node.attribute("weight_prepacked").as_int().value_or(0) != 0) {
    return {.scheme = "it is rearranged for one kind of GPU"};
  }
  const int64_t block_size = size_attribute(node, "block_size");
  if (block_size == 0) return {.scheme = kMisfit};
  const Ints dims{size_attribute(node, "N"), size_attribute(node, "K")};
  return unsigned_blocks(operands, size_attribute(node, "bits"), dims, 1, block_size);
}

Quantization matmul_bnb4(const Node& node, const PackedOperands& operands) {
  const int64_t block_size = size_attribute(node, "block_size");
  const int64_t kind = node.attribute("quant_type").as_int().value_or(-1);
  const int64_t count = size_attribute(node, "N") * size_attribute(node, "K");
  const bool fits = operands.data->type == ElementType::kUint8 && count > 0 &&
                    element_count(operands.data->dims) == static_cast<uint64_t>(parts_of(count, 2));
  if (!fits || block_size == 0 || (kind != 0 && kind != 1)) return {.scheme = kMisfit};

  // Blocks run on from one row into the next, so ragged ones leave the tensor flat.
  const bool is_ragged = size_attribute(node, "K") % block_size != 0;
  const Levels& levels = kind == 0 ? kFloat4Levels : kNormalFloat4Levels;
  Tensor numbers{
      .type = ElementType::kFloat32,
      .dims = is_ragged ? Ints{count} : Ints{size_attribute(node, "N"), size_attribute(node, "K")},
      .decoder = std::make_shared<LevelsDecoder>(operands.data, levels)};
  return {.scheme = cat(kind == 0 ? "FP4" : "NF4", " in blocks of ", block_size),
          .blocks = BlockScales{.block = is_ragged ? Ints{block_size} : Ints{1, block_size},
                                .scale = operands.scales,
                                .unpacked = seal(std::move(numbers))}};
}

Quantization gather_block_quantized(const Node& node, const PackedOperands& operands) {
  Ints dims = operands.data->dims;
  const int64_t block_size = size_attribute(node, "block_size");
  const int64_t bits = size_attribute(node, "bits");
  int64_t axis = node.attribute("quantize_axis").as_int().value_or(1);
  if (axis < 0) axis += std::ssize(dims);
  if (block_size == 0 || bits == 0 || axis < 0 || axis >= std::ssize(dims) ||
      !element_count(dims)) {
    return {.scheme = kMisfit};
  }
  if (operands.data->type == ElementType::kUint8) {
    dims.back() = std::min(dims.back(), kLargestSize) * 8 / bits;
    // Versions of ONNX Runtime differ on whether such a row's zero points are padded to a byte.
    if (operands.zero_points && parts_of(dims.back(), block_size) * bits % 8 != 0) {
      return {.scheme = "its rows of zero points end within a byte"};
    }
    return unsigned_blocks(operands, bits, dims, static_cast<size_t>(axis), block_size);
  }
  BlockScales blocks{Ints(dims.size(), 1), operands.scales, operands.zero_points};
  blocks.block[static_cast<size_t>(axis)] = block_size;
  return {.scheme = cat("blocks of ", block_size), .blocks = std::move(blocks)};
}

}  // namespace netloupe::onnx
