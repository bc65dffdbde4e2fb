#include "check/census.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "tensor/elements.h"

namespace netloupe::check {
namespace {

using enum ElementType;

// The meaning of Tally::equal. For floats, Tally::above counts NaNs.
enum Target : uint8_t { kZero, kInfinity = 1, kHighest = 1, kLowest, kNearlyLowest };

// Magnitudes, as the bits of a type of float.
struct FloatBits {
  uint32_t mask;
  uint32_t infinity;
  uint32_t largest_denormal;
  uint32_t largest_half;  // The largest that doesn't round to infinity as float16.
};

FloatBits bits_of(ElementType type) {
  if (type == kFloat16) return {0x7FFF, 0x7C00, 0x03FF, 0x7BFF};
  if (type == kBfloat16) return {0x7FFF, 0x7F80, 0x007F, 0x477F};
  return {0x7FFFFFFF, 0x7F800000, 0x007FFFFF, 0x477FEFFF};
}

std::optional<int64_t> stored_zero_of(const Value& value) {
  const Quantization* quantization = value.quantization.get();
  const Decoder* decoder = value.tensor->decoder.get();
  if (!quantization) return decoder && decoder->has_real_values() ? std::nullopt : std::optional(0);
  if (const std::optional<BlockScales>& blocks = quantization->blocks) {
    if (blocks->zero_point || blocks->offset || blocks->unpacked) return std::nullopt;
  }
  const Floats& zeros = quantization->zero_point;
  if (zeros.empty()) return 0;
  if (!std::ranges::all_of(zeros, [&](double zero) { return zero == zeros[0]; })) return {};
  return Datum(zeros[0]).as_int();
}

TallyRule rule_for(ElementType type, int64_t zero) {
  if (!is_narrow_integer(type)) {
    const FloatBits bits = bits_of(type);
    return {.mask = bits.mask, .targets = {0, bits.infinity}, .threshold = bits.infinity};
  }
  const bool is_signed = is_signed_integer(type);
  const uint32_t highest = (1U << (bit_width(type) - (is_signed ? 1 : 0))) - 1;
  const uint32_t lowest = is_signed ? ~highest : 0;
  return {.targets = {static_cast<uint32_t>(zero), highest, lowest, lowest + 1}};
}

// What is finite and not zero stays so.
void convert_to_float32(ElementType type, Bytes& elements) {
  using Limits = std::numeric_limits<float>;
  Floats numbers(elements.size() / byte_width(type));
  to_numbers(type, elements, numbers);
  elements.resize(numbers.size() * sizeof(float));
  for (size_t index = 0; index < numbers.size(); ++index) {
    double number = std::abs(numbers[index]);
    if (std::isfinite(number) && number != 0) {
      number = std::clamp<double>(number, Limits::min(), Limits::max());
    }
    const auto single = static_cast<float>(number);
    std::memcpy(&elements[index * sizeof single], &single, sizeof single);
  }
}

}  // namespace

Census::Census(const Value& value, bool with_magnitudes)
    : type_(value.tensor->type),
      stored_zero_(stored_zero_of(value)),
      with_magnitudes_(with_magnitudes && is_float(type_)),
      rule_(rule_for(type_, stored_zero_.value_or(0))) {}

void Census::add(Bytes& elements) {
  count_ += elements.size() / byte_width(type_);
  const bool as_stored =
      is_narrow_integer(type_) || type_ == kFloat16 || type_ == kBfloat16 || type_ == kFloat32;
  if (!as_stored) convert_to_float32(type_, elements);
  const uint32_t width = as_stored ? byte_width(type_) : sizeof(float);
  tally(elements, width, rule_, tally_);
  if (!with_magnitudes_) return;
  const FloatBits bits = bits_of(type_);
  tally(elements, width, {.mask = bits.mask, .threshold = bits.largest_denormal}, normal_);
  tally(elements, width, {.mask = bits.mask, .threshold = bits.largest_half}, past_half_);
}

std::optional<uint64_t> Census::zeros() const {
  return stored_zero_ ? std::optional(tally_.equal[kZero]) : std::nullopt;
}

uint64_t Census::nans() const { return is_narrow_integer(type_) ? 0 : tally_.above; }

uint64_t Census::infinities() const {
  return is_narrow_integer(type_) ? 0 : tally_.equal[kInfinity];
}

uint64_t Census::denormals() const {
  return with_magnitudes_ ? count_ - normal_.above - tally_.equal[kZero] : 0;
}

uint64_t Census::overflows() const {
  return with_magnitudes_ ? past_half_.above - nans() - infinities() : 0;
}

uint64_t Census::saturated() const {
  if (!is_narrow_integer(type_)) return 0;
  uint64_t count = 0;
  for (const Target end : {kHighest, kLowest, kNearlyLowest}) {
    // Symmetric schemes stop at -127. An end that stands for zero is no sign of clipping.
    if (end == kNearlyLowest && !is_signed_integer(type_)) continue;
    if (rule_.targets[end] != rule_.targets[kZero]) count += tally_.equal[end];
  }
  return count;
}

}  // namespace netloupe::check
