#include "tensor/reader.h"

#include <algorithm>
#include <cstring>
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
  const uint32_t per_byte = 8 / bits;
  const auto skipped = static_cast<size_t>(first % per_byte);
  Bytes packed((skipped + out.size() + per_byte - 1) / per_byte);
  tensor.bytes.read(first / per_byte, packed, "tensor data");
  unpack(tensor.type, packed, skipped, out);
}

bool is_small_and_readable(const TensorPtr& tensor, uint64_t most) {
  return tensor && tensor->unavailable.empty() && element_count(tensor->dims) <= most;
}

}  // namespace

TensorReader::TensorReader(TensorPtr tensor, std::shared_ptr<const Quantization> quantization)
    : tensor_(std::move(tensor)), quantization_(std::move(quantization)) {
  if (!tensor_->unavailable.empty()) fail(tensor_->unavailable);
  count_ = element_count(tensor_->dims).value_or(0);
}

TensorReader::TensorReader(const Value& value)
    : TensorReader(tensor_of(value), value.quantization) {}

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
  if (tensor_->decoder) {
    tensor_->decoder->read(first, out);
  } else if (bit_width(type()) < 8) {
    read_packed(*tensor_, first, out);
  } else {
    tensor_->bytes.read(first * width, out, "tensor data");
  }
}

void TensorReader::read_numbers(uint64_t first, std::span<double> out) const {
  Bytes elements(out.size() * byte_width(type()));
  read(first, elements);
  to_numbers(type(), elements, out);
}

uint64_t TensorReader::run_per_scale() const {
  if (!quantization_ || quantization_->scale.empty() || is_complex(type())) return 0;
  const size_t scales = quantization_->scale.size();
  const size_t zero_points = quantization_->zero_point.size();
  if (zero_points > 1 && zero_points != scales) return 0;
  if (scales == 1) return count_;

  const Ints& dims = tensor_->dims;
  const int64_t axis = quantization_->axis.value_or(-1);
  if (axis < 0 || std::cmp_greater_equal(axis, dims.size())) return 0;
  const auto scaled_dim = dims.begin() + static_cast<ptrdiff_t>(axis);
  if (std::cmp_not_equal(*scaled_dim, scales)) return 0;
  return element_count(Ints(scaled_dim + 1, dims.end())).value_or(0);
}

bool TensorReader::can_dequantize() const {
  if (type() == ElementType::kString) return false;
  return (tensor_->decoder && tensor_->decoder->has_real_values()) || run_per_scale() > 0;
}

void TensorReader::read_real(uint64_t first, std::span<double> out) const {
  if (tensor_->decoder && tensor_->decoder->has_real_values()) {
    require(first, out.size());
    if (!out.empty()) tensor_->decoder->read_real(first, out);
    return;
  }
  read_numbers(first, out);
  const uint64_t run = run_per_scale();
  if (run == 0) return;
  const Floats& scales = quantization_->scale;
  const Floats& zero_points = quantization_->zero_point;
  while (!out.empty()) {
    const auto slice = static_cast<size_t>(first / run % scales.size());
    const double zero = zero_points.empty() ? 0 : zero_points[slice % zero_points.size()];
    const auto length = static_cast<size_t>(std::min<uint64_t>(out.size(), run - first % run));
    for (double& number : out.first(length)) number = scales[slice] * (number - zero);
    first += length;
    out = out.subspan(length);
  }
}

std::vector<std::string> TensorReader::read_text(uint64_t first, size_t count,
                                                 bool dequantize) const {
  require(first, count);
  std::vector<std::string> texts;
  if (count == 0) return texts;
  if (type() == ElementType::kString) return tensor_->decoder->read_strings(first, count);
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
