#pragma once

#include <cstdint>
#include <string_view>

namespace netloupe {

enum class ElementType : uint8_t {
  kUnknown,
  kBool,
  kUint1,
  kInt2,
  kUint2,
  kUint3,
  kInt4,
  kUint4,
  kUint6,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kFloat4E2M1,
  kFloat6E2M3,
  kFloat6E3M2,
  kFloat8E4M3FN,
  kFloat8E4M3FNUZ,
  kFloat8E5M2,
  kFloat8E5M2FNUZ,
  kFloat8E8M0,
  kFloat16,
  kBfloat16,
  kFloat32,
  kFloat64,
  kComplex32,
  kComplex64,
  kComplex128,
  kString,
};

std::string_view type_name(ElementType type);  // "float32"
ElementType type_named(std::string_view name);
// Width in a file; 0 for strings and unknown types.
uint32_t bit_width(ElementType type);
// Width once decoded, when an element of fewer than 8 bits has a byte to itself.
inline uint32_t byte_width(ElementType type) { return (bit_width(type) + 7) / 8; }
bool is_integer(ElementType type);
bool is_signed_integer(ElementType type);
bool is_float(ElementType type);
bool is_complex(ElementType type);

// ONNX's numbering, which RKNN uses too.
ElementType type_from_onnx_number(int64_t number);

}  // namespace netloupe
