#include "formats/onnx/decoders.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "formats/onnx/schema.h"
#include "io/error.h"
#include "io/limits.h"
#include "tensor/elements.h"
#include "tensor/reader.h"

namespace netloupe::onnx {
namespace {

using proto::Wire;

// Entries vary in length, so it bookmarks the places that it has passed.
class TypedFieldDecoder final : public Decoder {
 public:
  TypedFieldDecoder(Range message, ElementType type)
      : message_(std::move(message)), type_(type), field_(typed_field(type)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    if (bit_width(type_) >= 8) {
      read_entries(first * byte_width(type_) / field_.bytes, out);
      return;
    }
    const uint32_t per_byte = 8 / bit_width(type_);
    const auto skipped = static_cast<size_t>(first % per_byte);
    Bytes packed((skipped + out.size() + per_byte - 1) / per_byte);
    read_entries(first / per_byte, packed);
    unpack(type_, packed, skipped, out);
  }

  std::vector<std::string> read_strings(uint64_t first, size_t count) const override {
    std::vector<std::string> strings;
    Place place = seek(first);
    while (strings.size() < count) strings.push_back(take(place).text());
    return strings;
  }

 private:
  static constexpr uint64_t kEntriesPerBookmark = 4096;

  struct Place {
    proto::Repeated entries;
    uint64_t index;
  };

  void read_entries(uint64_t first, std::span<uint8_t> out) const {
    Place place = seek(first);
    for (size_t at = 0; at + field_.bytes <= out.size(); at += field_.bytes) {
      const uint64_t bits = take(place).bits();
      std::memcpy(&out[at], &bits, field_.bytes);
    }
  }

  Place seek(uint64_t index) const {
    if (!file_) {
      file_ = std::make_unique<proto::File>(message_);
      bookmarks_.push_back({{file_->root(), field_.number, field_.wire}, 0});
    }
    const uint64_t nearest = std::min<uint64_t>(index / kEntriesPerBookmark, bookmarks_.size() - 1);
    Place place = bookmarks_[static_cast<size_t>(nearest)];
    while (place.index < index) take(place);
    return place;
  }

  proto::Field take(Place& place) const {
    if (place.index == kEntriesPerBookmark * bookmarks_.size()) bookmarks_.push_back(place);
    const proto::Field entry = place.entries.next();
    if (!entry) fail("its data ends after ", place.index, " entries, too few for its shape");
    ++place.index;
    return entry;
  }

  Range message_;
  ElementType type_;
  TypedField field_;
  mutable std::unique_ptr<proto::File> file_;
  mutable std::vector<Place> bookmarks_;
};

class SparseDecoder final : public Decoder {
 public:
  SparseDecoder(TensorPtr values, TensorPtr indices, Ints dims)
      : values_(std::move(values)), indices_(std::move(indices)), dims_(std::move(dims)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const TensorReader values(values_);
    if (positions_.empty()) positions_ = read_positions(values.count());
    const size_t width = byte_width(values.type());
    const size_t begin = stored_before(first);
    const size_t end = stored_before(first + out.size() / width);
    Bytes stored((end - begin) * width);
    values.read(begin, stored);

    std::ranges::fill(out, 0);
    for (size_t index = begin; index < end; ++index) {
      const auto place = static_cast<size_t>(static_cast<uint64_t>(positions_[index]) - first);
      std::memcpy(&out[place * width], &stored[(index - begin) * width], width);
    }
  }

 private:
  size_t stored_before(uint64_t position) const {
    const auto found = std::ranges::lower_bound(positions_, static_cast<int64_t>(position));
    return static_cast<size_t>(found - positions_.begin());
  }

  Ints read_positions(uint64_t count) const {
    if (count == 0) return {};
    const bool is_flat = indices_->dims.size() == 1;
    const Ints sizes =
        is_flat ? Ints{static_cast<int64_t>(element_count(dims_).value_or(0))} : dims_;
    const Ints indices = read_ints(indices_, limits::kBytesAtOnce.most / 8).value_or(Ints());
    if (indices.empty() || indices.size() != count * sizes.size()) {
      fail("its sparse indices can't be read, or don't match its ", count, " values");
    }
    Ints positions;
    for (size_t next = 0; next < indices.size();) {
      int64_t position = 0;
      for (const int64_t size : sizes) {
        const auto places = static_cast<uint64_t>(size);
        position = position * size + checked_index(indices[next++], places, "an index", "places");
      }
      if (!positions.empty() && position <= positions.back()) {
        fail("its sparse indices don't ascend, as ONNX requires");
      }
      positions.push_back(position);
    }
    return positions;
  }

  TensorPtr values_;
  TensorPtr indices_;
  Ints dims_;
  mutable Ints positions_;
};

}  // namespace

TypedField typed_field(ElementType type) {
  switch (type) {
    using enum ElementType;
    case kFloat32:
    case kComplex64: return {tensor_proto::kFloatData, Wire::kFixed32, 4};
    case kFloat64:
    case kComplex128: return {tensor_proto::kDoubleData, Wire::kFixed64, 8};
    case kInt64: return {tensor_proto::kInt64Data, Wire::kVarint, 8};
    case kUint32:
    case kUint64: return {tensor_proto::kUint64Data, Wire::kVarint, byte_width(type)};
    case kString: return {tensor_proto::kStringData, Wire::kBytes, 0};
    // Small floats are stored as their bits, and 2- and 4-bit types a packed byte to an entry.
    default: return {tensor_proto::kInt32Data, Wire::kVarint, byte_width(type)};
  }
}

std::shared_ptr<const Decoder> typed_field_decoder(Range message, ElementType type) {
  return std::make_shared<TypedFieldDecoder>(std::move(message), type);
}

TensorPtr sparse_tensor(const TensorPtr& values, const TensorPtr& indices, Ints dims) {
  Tensor tensor{.type = values->type,
                .dims = std::move(dims),
                .bytes = values->bytes,
                .encoding = "sparse",
                .unavailable = values->unavailable,
                .stored_size = values->stored_bytes() + indices->stored_bytes()};
  tensor.decoder = std::make_shared<SparseDecoder>(values, indices, tensor.dims);
  if (tensor.type == ElementType::kString) tensor.unavailable = "sparse strings are not read";
  if (const Limit& limit = limits::kExpandedElements; element_count(tensor.dims) > limit.most) {
    tensor.unavailable =
        cat("it is past netloupe's limit of ", count_text(limit.most), " ", limit.what);
  }
  return seal(std::move(tensor));
}

}  // namespace netloupe::onnx
