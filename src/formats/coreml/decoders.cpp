#include "formats/coreml/decoders.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "io/limits.h"
#include "tensor/decoders.h"
#include "tensor/reader.h"

namespace netloupe::coreml {
namespace {

class Densifier final : public Decoder {
 public:
  Densifier(TensorPtr nonzeros, TensorPtr mask)
      : nonzeros_(std::move(nonzeros)), mask_(std::move(mask)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const size_t width = byte_width(nonzeros_.type());
    const Bytes mask = mask_bits(first, out.size() / width);
    Bytes nonzeros(width * static_cast<size_t>(std::ranges::count(mask, 1)));
    const uint64_t before = ones_before(first);
    nonzeros_.read(before, nonzeros);
    known_ = {first + mask.size(), before + nonzeros.size() / width};
    std::ranges::fill(out, 0);
    for (size_t place = 0, next = 0; place < mask.size(); ++place) {
      if (mask[place] == 1) std::copy_n(&nonzeros[width * next++], width, &out[width * place]);
    }
  }

 private:
  Bytes mask_bits(uint64_t first, size_t count) const {
    Bytes bits(count);
    mask_.read(first, bits);
    return bits;
  }

  uint64_t ones_before(uint64_t end) const {
    constexpr uint64_t kStep = 1 << 16;
    Count count = known_.end <= end ? known_ : Count();
    while (count.end < end) {
      const Bytes bits =
          mask_bits(count.end, static_cast<size_t>(std::min(kStep, end - count.end)));
      count = {count.end + bits.size(), count.ones + std::ranges::count(bits, 1)};
    }
    return count.ones;
  }

  struct Count {
    uint64_t end = 0;
    uint64_t ones = 0;
  };

  TensorReader nonzeros_;
  TensorReader mask_;
  mutable Count known_;  // Where the last read ended, since most reads go on from there.
};

// A record of 64 bytes says where the data is. It is read only with the elements, since by URL each
// one would cost a request.
constexpr uint64_t kBlobRecordSize = 64;

class BlobRecord final : public Decoder {
 public:
  BlobRecord(Tensor described, Range file, uint64_t offset)
      : described_(std::move(described)), file_(std::move(file)), offset_(offset) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    if (!data_) data_.emplace(locate());
    data_->read(first, out);
  }

 private:
  TensorPtr locate() const {
    constexpr uint32_t kMark = 0xDEADBEEF;
    Cursor record(file_.from(offset_, "its record"));
    if (record.read<uint32_t>("its record") != kMark) {
      fail("the file of weights has no record at byte ", hex(offset_),
           ", and may belong to another model");
    }
    record.read<uint32_t>("its type");
    const auto size = record.read<uint64_t>("its size");
    if (size != described_.stored_bytes()) {
      fail("the file of weights has ", size, " bytes for it, but its shape needs ",
           described_.stored_bytes());
    }
    Tensor data = described_;
    data.bytes = file_.slice(record.read<uint64_t>("its offset"), size, "its data");
    return seal(std::move(data));
  }

  Tensor described_;
  Range file_;
  uint64_t offset_;
  mutable std::optional<TensorReader> data_;
};

}  // namespace

TensorPtr high_bits_first(Range bytes, uint32_t bits, Ints dims) {
  const ElementType narrow = type_named(cat("uint", bits));
  Tensor tensor{.type = narrow == ElementType::kUnknown ? ElementType::kUint8 : narrow,
                .dims = std::move(dims),
                .bytes = bytes};
  if (bits == 8) return seal(std::move(tensor));
  tensor.encoding = cat(bits, " bits each, highest first");
  tensor.decoder = high_bits_first_decoder(std::move(bytes), bits);
  const uint64_t needed = (element_count(tensor.dims).value_or(0) * bits + 7) / 8;
  if (needed > tensor.bytes.size()) {
    tensor.unavailable =
        cat("its shape needs ", needed, " bytes, but the file has ", tensor.bytes.size());
    tensor.damaged = true;
  }
  return seal(std::move(tensor));
}

TensorPtr reinterpreted(const Tensor& bytes, ElementType type, Ints dims) {
  Tensor tensor = bytes;
  const uint64_t needed = (element_count(dims).value_or(0) * bit_width(type) + 7) / 8;
  if (bytes.type != ElementType::kUint8 || bit_width(type) > 8 || needed == 0 ||
      needed != element_count(bytes.dims)) {
    return nullptr;
  }
  tensor.type = type;
  tensor.dims = std::move(dims);
  if (bytes.decoder && bit_width(type) < 8) {
    tensor.decoder = low_bits_first_decoder(seal(bytes), type);
  }
  return seal(std::move(tensor));
}

TensorPtr densified(TensorPtr nonzeros, TensorPtr mask) {
  if (mask->type != ElementType::kUint1 || bit_width(nonzeros->type) == 0) return nullptr;
  Tensor tensor = *nonzeros;
  tensor.dims = mask->dims;
  tensor.encoding = "sparse";
  if (tensor.unavailable.empty()) tensor.unavailable = mask->unavailable;
  if (tensor.unavailable.empty()) {
    tensor.decoder = std::make_shared<Densifier>(std::move(nonzeros), std::move(mask));
  }
  return seal(std::move(tensor));
}

void expand_to(Value& value, std::string scheme, const TensorPtr& expanded) {
  const TensorPtr one = seal({.type = ElementType::kUint8, .bytes = Range(Bytes{1})});
  value.quantization = std::make_shared<Quantization>(Quantization{
      .scheme = std::move(scheme),
      .blocks = BlockScales{.block = expanded->dims, .scale = one, .unpacked = expanded}});
}

TensorPtr blob_tensor(Tensor described, const Range& file, uint64_t offset) {
  Tensor tensor = described;
  if (!file.holds(offset, kBlobRecordSize + described.stored_bytes())) {
    tensor.unavailable = "the file of weights ends before it";
    tensor.damaged = true;
  } else if (bit_width(tensor.type) > 0) {
    // Writers put the data right after its record.
    tensor.bytes = file.slice(offset + kBlobRecordSize, described.stored_bytes(), "its data");
    tensor.decoder = std::make_shared<BlobRecord>(std::move(described), file, offset);
  }
  return seal(std::move(tensor));
}

TensorPtr string_tensor(std::vector<std::string> strings, Ints dims) {
  Tensor tensor{.type = ElementType::kString, .dims = std::move(dims), .stored_size = 0};
  for (const std::string& text : strings) *tensor.stored_size += text.size();
  if (element_count(tensor.dims) != strings.size()) {
    tensor.unavailable = cat("it has ", strings.size(), " strings, which don't fit its shape");
    tensor.damaged = true;
  }
  tensor.decoder = string_list_decoder(std::move(strings));
  return seal(std::move(tensor));
}

}  // namespace netloupe::coreml
