#include "tensor/reader.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "io/error.h"
#include "tensor/elements.h"

namespace netloupe {
namespace {

const TensorPtr& tensor_of(const Value& value) {
  if (!value.tensor) {
    fail(value.constant ? "the file holds no data for it" : "it is not a constant");
  }
  return value.tensor;
}

void read_packed(const Tensor& tensor, uint64_t first, std::span<uint8_t> out) {
  const uint32_t bits = bit_width(tensor.type);
  // Eight elements of any width end on a byte.
  const auto skipped = static_cast<size_t>(first % 8);
  Bytes packed(((skipped + out.size()) * bits + 7) / 8);
  tensor.bytes.read(first / 8 * bits, packed, "tensor data");
  unpack(tensor.type, packed, skipped, out);
}

bool is_packed(const Quantization* quantization) {
  return quantization && quantization->blocks && quantization->blocks->unpacked;
}

[[gnu::cold]] std::string why_not_dequantized(const Quantization& quantization) {
  if (const std::optional<BlockScales>& blocks = quantization.blocks) {
    for (const TensorPtr& numbers : {blocks->scale, blocks->zero_point, blocks->offset}) {
      if (numbers && !numbers->unavailable.empty()) {
        return "its scales can't be read: " + numbers->unavailable;
      }
    }
  } else if (quantization.scale.empty()) {
    return quantization.scheme.empty() ? "its scales are not known" : quantization.scheme;
  }
  return "its scales don't fit its shape";
}

bool is_small_and_readable(const TensorPtr& tensor, uint64_t most) {
  return tensor && tensor->unavailable.empty() && element_count(tensor->dims) <= most;
}

}  // namespace

[[gnu::cold]] TensorReader::TensorReader(TensorPtr tensor,
                                         std::shared_ptr<const Quantization> quantization)
    : tensor_(std::move(tensor)), dims_(tensor_->dims) {
  if (!tensor_->unavailable.empty()) fail(tensor_->unavailable);
  count_ = element_count(dims_).value_or(0);
  const bool is_container =
      is_packed(quantization.get()) && quantization->blocks->unpacked != tensor_;
  if (!is_container && !is_complex(type()) && type() != ElementType::kString) {
    scales_ = ScaleGrid::of(std::move(quantization), dims_);
  }
}

TensorReader::TensorReader(const Value& value)
    : TensorReader(tensor_of(value), value.quantization) {}

[[gnu::cold]] TensorReader TensorReader::dequantizing(const Value& value) {
  const std::shared_ptr<const Quantization>& quantization = value.quantization;
  TensorReader reader(value);
  if (is_packed(quantization.get())) {
    reader = TensorReader(quantization->blocks->unpacked, quantization);
  }
  if (quantization && !reader.can_dequantize() && reader.count() > 0) {
    fail("it can't be dequantised: ", why_not_dequantized(*quantization));
  }
  return reader;
}

TensorReader TensorReader::slice(const Ints& indexes) const {
  if (indexes.size() > dims_.size()) {
    fail("the slice has ", indexes.size(), " indexes, but the tensor has ", dims_.size(), " axes");
  }
  TensorReader part = *this;
  for (const int64_t index : indexes) {
    const int64_t size = part.dims_.front();
    if (index < 0 || index >= size) fail("index ", index, " is outside an axis of size ", size);
    part.dims_.erase(part.dims_.begin());
    part.count_ /= static_cast<uint64_t>(size);
    part.start_ += static_cast<uint64_t>(index) * part.count_;
  }
  return part;
}

void TensorReader::require(uint64_t first, uint64_t count) const {
  if (first > count_ || count > count_ - first) {
    fail("element ", first + count - 1, " was asked for, but the tensor has ", count_);
  }
}

void TensorReader::read(uint64_t first, std::span<uint8_t> out) const {
  const uint32_t width = byte_width(type());
  if (width == 0) fail("it holds strings, not numbers");
  require(first, out.size() / width);
  if (out.empty()) return;
  first += start_;
  if (tensor_->decoder) {
    tensor_->decoder->read(first, out);
  } else if (bit_width(type()) < 8) {
    read_packed(*tensor_, first, out);
  } else {
    tensor_->bytes.read(first * width, out, "tensor data");
  }
}

void TensorReader::read_numbers(uint64_t first, std::span<double> out) const {
  const size_t size = out.size() * byte_width(type());
  const auto buffer = std::make_unique_for_overwrite<uint8_t[]>(size);
  const std::span elements(buffer.get(), size);
  // A vector would clear it byte by byte in a build for size.
  std::memset(buffer.get(), 0, size);
  read(first, elements);
  to_numbers(type(), elements, out);
}

bool TensorReader::decodes_real_values() const {
  return tensor_->decoder && tensor_->decoder->has_real_values();
}

bool TensorReader::can_dequantize() const { return decodes_real_values() || scales_; }

void TensorReader::read_real(uint64_t first, std::span<double> out) const {
  if (decodes_real_values()) {
    require(first, out.size());
    if (!out.empty()) tensor_->decoder->read_real(start_ + first, out);
    return;
  }
  read_numbers(first, out);
  if (scales_) scales_->apply(start_ + first, out);
}

std::vector<std::string> TensorReader::read_text(uint64_t first, size_t count,
                                                 bool dequantize) const {
  require(first, count);
  std::vector<std::string> texts;
  if (count == 0) return texts;
  if (type() == ElementType::kString) return tensor_->decoder->read_strings(start_ + first, count);
  if (dequantize && can_dequantize()) {
    Floats numbers(count);
    read_real(first, numbers);
    for (const double number : numbers) texts.push_back(real_text(static_cast<float>(number)));
    return texts;
  }
  const size_t width = byte_width(type());
  Bytes elements(count * width);
  read(first, elements);
  for (size_t index = 0; index < count; ++index) {
    texts.push_back(element_text(type(), std::span(elements).subspan(index * width, width)));
  }
  return texts;
}

TensorReader real_values_of(const Value& value) {
  TensorReader reader = TensorReader::dequantizing(value);
  const uint32_t bits = bit_width(reader.type());
  const bool is_narrow =
      is_float(reader.type()) ? bits <= 8 : is_integer(reader.type()) && bits <= 16;
  if (is_narrow && !reader.can_dequantize() && reader.count() > 0) {
    fail("it can't be dequantised: no scales are known for it");
  }
  return reader;
}

bool can_dequantize(const Value& value) {
  bool can = false;
  failure_of([&] { can = TensorReader::dequantizing(value).can_dequantize(); });
  return can;
}

std::optional<Floats> read_floats(const TensorPtr& tensor, uint64_t most) {
  if (!is_small_and_readable(tensor, most)) return std::nullopt;
  try {
    const TensorReader reader(tensor);
    Floats numbers(static_cast<size_t>(reader.count()));
    reader.read_numbers(0, numbers);
    return numbers;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<double> read_single_real(const Value& value) {
  if (!value.tensor || element_count(value.tensor->dims) != 1) return std::nullopt;
  double number = 0;
  if (failure_of([&] { TensorReader::dequantizing(value).read_real(0, {&number, 1}); }))
    return std::nullopt;
  return number;
}

std::optional<Ints> read_ints(const TensorPtr& tensor, uint64_t most) {
  if (!is_small_and_readable(tensor, most)) return std::nullopt;
  if (!is_integer(tensor->type) && tensor->type != ElementType::kBool) return std::nullopt;
  try {
    const TensorReader reader(tensor);
    const size_t width = byte_width(tensor->type);
    Bytes elements(static_cast<size_t>(reader.count()) * width);
    reader.read(0, elements);
    Ints numbers;
    for (size_t offset = 0; offset < elements.size(); offset += width) {
      numbers.push_back(to_integer(tensor->type, std::span(elements).subspan(offset, width)));
    }
    return numbers;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace netloupe
