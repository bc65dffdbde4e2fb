#include "formats/gguf/tensors.h"

#include <utility>

#include "formats/ggml/decoder.h"
#include "formats/gguf/arrays.h"
#include "io/error.h"
#include "sort/sort.h"

namespace netloupe::gguf {
namespace {

// By number. A plain type has netloupe's name, and "-" is a number that is no longer used.
constexpr std::string_view kTypeNames =
    "float32 float16 Q4_0 Q4_1 - - Q5_0 Q5_1 Q8_0 Q8_1 Q2_K Q3_K Q4_K Q5_K Q6_K Q8_K IQ2_XXS "
    "IQ2_XS "
    "IQ3_XXS IQ1_S IQ4_NL IQ3_S IQ2_S IQ4_XS int8 int16 int32 int64 float64 IQ1_M bfloat16 - - - "
    "TQ1_0 TQ2_0 - - - MXFP4 NVFP4 Q1_0";

struct Entry {
  std::string name;
  Ints dims;  // Outermost first, where the file has them innermost first.
  uint32_t type = 0;
  uint64_t offset = 0;
};

Entry read_entry(Stream& stream) {
  Entry entry{.name = stream.string("its name")};
  const auto rank = stream.number<uint32_t>("its rank");
  limits::kRank.check(rank);
  for (uint32_t axis = 0; axis < rank; ++axis) {
    const uint64_t size = stream.count("its shape");
    limits::kElements.check(size);
    entry.dims.insert(entry.dims.begin(), static_cast<int64_t>(size));
  }
  if (!element_count(entry.dims)) fail("its shape has too many elements");
  entry.type = stream.number<uint32_t>("its type");
  entry.offset = stream.number<uint64_t>("its offset");
  return entry;
}

class TensorMaker {
 public:
  TensorMaker(const std::vector<Entry>& entries, Range data, Dialect dialect)
      : data_(std::move(data)), dialect_(dialect) {
    for (const Entry& entry : entries) offsets_.push_back(entry.offset);
    merge_sort(offsets_);
  }

  uint64_t cut_off() const { return cut_off_; }

  Value make(const Entry& entry) {
    const std::string_view name = entry.type < type_names_.size() ? type_names_[entry.type] : "-";
    Value value;
    value.name = entry.name;
    Tensor tensor{.type = type_named(name), .dims = entry.dims};

    if (const ggml::BlockType* blocks = ggml::block_type(name)) {
      locate(entry, ggml::encoded_size(*blocks, entry.dims), tensor);
      ggml::apply_block_type(*blocks, tensor, value, dialect_.big_endian);
      value.type_label = name;
      if (entry.dims.empty() || entry.dims.back() % blocks->length != 0) {
        tensor.unavailable = cat("its rows are not whole blocks of ", blocks->length);
        tensor.damaged = true;
      }
    } else if (tensor.type != ElementType::kUnknown) {
      locate(entry, element_count(entry.dims).value_or(0) * byte_width(tensor.type), tensor);
      tensor.decoder = number_decoder(tensor.bytes, tensor.type, dialect_);
    } else {
      locate(entry, room_at(entry.offset), tensor);
      value.type_label = cat("type ", entry.type);
      tensor.unavailable = cat("netloupe does not know GGML type ", entry.type);
    }
    set_tensor(value, seal(std::move(tensor)));
    return value;
  }

 private:
  void locate(const Entry& entry, uint64_t size, Tensor& tensor) {
    if (data_.holds(entry.offset, size)) {
      tensor.bytes = data_.slice(entry.offset, size, "tensor data");
    } else if (size > 0) {
      tensor.stored_size = size;
      tensor.unavailable = "the file is cut short before its data ends";
      ++cut_off_;
    }
  }

  // A tensor's size is not stored, so one of an unknown type reaches to the next.
  uint64_t room_at(uint64_t offset) const {
    const auto next = std::ranges::upper_bound(offsets_, offset);
    return (next == offsets_.end() ? std::max(offset, data_.size()) : *next) - offset;
  }

  std::vector<std::string_view> type_names_ = words(kTypeNames);
  std::vector<uint64_t> offsets_;
  Range data_;
  Dialect dialect_;
  uint64_t cut_off_ = 0;
};

}  // namespace

uint64_t read_tensors(Stream& stream, uint64_t count, uint64_t alignment, GraphBuilder& graph) {
  limits::kValues.check(count);
  std::vector<Entry> entries;
  while (entries.size() < count) {
    within([&] { entries.push_back(read_entry(stream)); }, "tensor ", entries.size());
  }
  const uint64_t padding = (alignment - (stream.position() % alignment)) % alignment;
  stream.take(std::min(padding, stream.remaining()), "padding");

  TensorMaker maker(entries, stream.take(stream.remaining(), "tensor data"), stream.dialect());
  for (const Entry& entry : entries) graph.add_value(maker.make(entry));
  return maker.cut_off();
}

}  // namespace netloupe::gguf
