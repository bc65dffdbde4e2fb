#include "tensor/elements.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "io/text.h"

namespace netloupe {
namespace {

using enum ElementType;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The finite value of a sign, an exponent and a mantissa.
double small_float(uint32_t bits, int exponent_bits, int mantissa_bits, int bias) {
  const uint32_t mantissa = bits & ((1U << mantissa_bits) - 1);
  const auto exponent = static_cast<int>(bits >> mantissa_bits & ((1U << exponent_bits) - 1));
  const double magnitude =
      exponent == 0 ? std::ldexp(mantissa, 1 - bias - mantissa_bits)
                    : std::ldexp(mantissa | 1U << mantissa_bits, exponent - bias - mantissa_bits);
  return (bits >> (exponent_bits + mantissa_bits) & 1) != 0 ? -magnitude : magnitude;
}

double byte_value(ElementType type, uint8_t bits) {
  switch (type) {
    case kBool: return bits != 0 ? 1 : 0;
    case kFloat4E2M1: return small_float(bits, 2, 1, 1);
    case kFloat6E2M3: return small_float(bits, 2, 3, 1);
    case kFloat6E3M2: return small_float(bits, 3, 2, 3);
    case kFloat8E4M3FN: return (bits & 0x7F) == 0x7F ? kNan : small_float(bits, 4, 3, 7);
    case kFloat8E4M3FNUZ: return bits == 0x80 ? kNan : small_float(bits, 4, 3, 8);
    case kFloat8E5M2: return float_from_half(static_cast<uint16_t>(bits << 8));
    case kFloat8E5M2FNUZ: return bits == 0x80 ? kNan : small_float(bits, 5, 2, 16);
    case kFloat8E8M0: return bits == 0xFF ? kNan : std::ldexp(1.0, bits - 127);
    default: return is_signed_integer(type) ? static_cast<int8_t>(bits) : bits;
  }
}

template <class Stored>
Stored load(std::span<const uint8_t> elements, size_t index) {
  Stored stored;
  std::memcpy(&stored, elements.data() + index * sizeof stored, sizeof stored);
  return stored;
}

template <class Stored>
void widen(std::span<const uint8_t> elements, std::span<double> out) {
  constexpr size_t kLanes = 4;
  using Narrow [[gnu::vector_size(kLanes * sizeof(Stored))]] = Stored;
  using Wide [[gnu::vector_size(kLanes * sizeof(double))]] = double;
  const uint8_t* from = elements.data();
  double* to = out.data();
  const size_t whole = out.size() / kLanes * kLanes;
  for (size_t index = 0; index < whole; index += kLanes) {
    Narrow narrow;
    std::memcpy(&narrow, from + index * sizeof(Stored), sizeof narrow);
    const Wide wide = __builtin_convertvector(narrow, Wide);
    std::memcpy(to + index, &wide, sizeof wide);
  }
  for (size_t index = whole; index < out.size(); ++index) {
    out[index] = static_cast<double>(load<Stored>(elements, index));
  }
}

std::array<double, 2> complex_parts(ElementType type, std::span<const uint8_t> elements,
                                    size_t index) {
  if (type == kComplex128) return load<std::array<double, 2>>(elements, index);
  if (type == kComplex32) {
    const auto [real, imaginary] = load<std::array<uint16_t, 2>>(elements, index);
    return {float_from_half(real), float_from_half(imaginary)};
  }
  return {load<float>(elements, 2 * index), load<float>(elements, 2 * index + 1)};
}

double other_value(ElementType type, std::span<const uint8_t> elements, size_t index) {
  if (type == kFloat16) return float_from_half(load<uint16_t>(elements, index));
  if (type == kBfloat16) {
    return std::bit_cast<float>(uint32_t{load<uint16_t>(elements, index)} << 16);
  }
  if (!is_complex(type)) return byte_value(type, elements[index]);
  const auto [real, imaginary] = complex_parts(type, elements, index);
  return std::hypot(real, imaginary);
}

}  // namespace

float float_from_half(uint16_t bits) {
  // Moving the fields into a float's places and scaling handles subnormals too.
  float magnitude = std::bit_cast<float>((bits & 0x7FFFU) << 13) * 0x1p112F;
  if ((bits & 0x7C00) == 0x7C00) {
    magnitude = static_cast<float>((bits & 0x3FF) != 0 ? kNan : kInfinity);
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

void unpack(ElementType type, std::span<const uint8_t> packed, size_t skipped,
            std::span<uint8_t> out) {
  const uint32_t bits = bit_width(type);
  const uint32_t sign = is_signed_integer(type) ? 1U << (bits - 1) : 0;
  for (size_t index = 0; index < out.size(); ++index) {
    const size_t place = (skipped + index) * bits;
    uint32_t window = packed[place / 8];
    if (place % 8 + bits > 8) window |= uint32_t{packed[place / 8 + 1]} << 8;
    const uint32_t element = window >> place % 8 & ((1U << bits) - 1);
    out[index] = static_cast<uint8_t>((element ^ sign) - sign);
  }
}

void to_numbers(ElementType type, std::span<const uint8_t> elements, std::span<double> out) {
  switch (type) {
    case kInt2:
    case kInt4:
    case kInt8: widen<int8_t>(elements, out); break;
    case kUint1:
    case kUint2:
    case kUint3:
    case kUint4:
    case kUint6:
    case kUint8: widen<uint8_t>(elements, out); break;
    case kInt16: widen<int16_t>(elements, out); break;
    case kUint16: widen<uint16_t>(elements, out); break;
    case kInt32: widen<int32_t>(elements, out); break;
    case kUint32: widen<uint32_t>(elements, out); break;
    case kInt64: widen<int64_t>(elements, out); break;
    case kUint64: widen<uint64_t>(elements, out); break;
    case kFloat32: widen<float>(elements, out); break;
    case kFloat64: widen<double>(elements, out); break;
    default:
      for (size_t index = 0; index < out.size(); ++index) {
        out[index] = other_value(type, elements, index);
      }
  }
}

int64_t to_integer(ElementType type, std::span<const uint8_t> element) {
  const bool is_negative = is_signed_integer(type) && element.back() >= 0x80;
  int64_t number = is_negative ? -1 : 0;
  std::memcpy(&number, element.data(), element.size());
  return number;
}

std::string element_text(ElementType type, std::span<const uint8_t> element) {
  if (type == kBool) return element[0] != 0 ? "true" : "false";
  if (type == kUint64) return cat(load<uint64_t>(element, 0));
  if (is_integer(type)) return cat(to_integer(type, element));
  if (is_complex(type)) {
    const auto [real, imaginary] = complex_parts(type, element, 0);
    return cat(real, imaginary < 0 ? "" : "+", imaginary, "i");
  }
  double number = 0;
  to_numbers(type, element, {&number, 1});
  return real_text(number);
}

}  // namespace netloupe
