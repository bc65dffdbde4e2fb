#include "formats/aten/scalar_type.h"

namespace netloupe::aten {
namespace {

using enum ElementType;

constexpr ScalarType kUnknownType{"", "", -1, 0, kUnknown};
constexpr ScalarType kScalarTypes[] = {
    {"uint8", "ByteStorage", 0, 1, kUint8},
    {"int8", "CharStorage", 1, 2, kInt8},
    {"int16", "ShortStorage", 2, 3, kInt16},
    {"int32", "IntStorage", 3, 4, kInt32},
    {"int64", "LongStorage", 4, 5, kInt64},
    {"float16", "HalfStorage", 5, 6, kFloat16},
    {"float32", "FloatStorage", 6, 7, kFloat32},
    {"float64", "DoubleStorage", 7, 8, kFloat64},
    {"complex32", "", 8, 9, kComplex32},
    {"complex64", "ComplexFloatStorage", 9, 10, kComplex64},
    {"complex128", "ComplexDoubleStorage", 10, 11, kComplex128},
    {"bool", "BoolStorage", 11, 12, kBool},
    {"qint8", "QInt8Storage", 12, 0, kInt8},
    {"quint8", "QUInt8Storage", 13, 0, kUint8},
    {"qint32", "QInt32Storage", 14, 0, kInt32},
    {"bfloat16", "BFloat16Storage", 15, 13, kBfloat16},
    {"quint4x2", "QUInt4x2Storage", 16, 0, kUint8},
    {"quint2x4", "QUInt2x4Storage", 17, 0, kUint8},
    {"bits8", "", 21, 0, kUint8},
    {"bits16", "", 22, 0, kUint16},
    {"float8_e5m2", "", 23, 30, kFloat8E5M2},
    {"float8_e4m3fn", "", 24, 29, kFloat8E4M3FN},
    {"float8_e5m2fnuz", "", 25, 32, kFloat8E5M2FNUZ},
    {"float8_e4m3fnuz", "", 26, 31, kFloat8E4M3FNUZ},
    {"uint16", "", 27, 28, kUint16},
    {"uint32", "", 28, 34, kUint32},
    {"uint64", "", 29, 35, kUint64},
    {"float8_e8m0fnu", "", 44, 33, kFloat8E8M0},
    {"float4_e2m1fn_x2", "", 45, 0, kUint8},
};

}  // namespace

const ScalarType& scalar_type_numbered(int64_t number) {
  for (const ScalarType& known : kScalarTypes) {
    if (known.number == number) return known;
  }
  return kUnknownType;
}

const ScalarType& scalar_type_exported_as(int64_t export_number) {
  for (const ScalarType& known : kScalarTypes) {
    if (export_number != 0 && known.export_number == export_number) return known;
  }
  return kUnknownType;
}

const ScalarType& scalar_type_named(std::string_view name) {
  for (const ScalarType& known : kScalarTypes) {
    if (!name.empty() && (known.dtype == name || known.storage == name)) return known;
  }
  return kUnknownType;
}

}  // namespace netloupe::aten
