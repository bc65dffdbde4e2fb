#include "model/element_type.h"

#include <array>

namespace netloupe {
namespace {

using enum ElementType;

struct Facts {
  std::string_view name;
  uint8_t bits;
  uint8_t onnx_number;  // 0 where ONNX has none.
};

// In the order of the enum.
constexpr auto kFacts = std::to_array<Facts>({
    {"unknown", 0, 0},       {"bool", 8, 9},
    {"uint1", 1, 0},         {"int2", 2, 26},
    {"uint2", 2, 25},        {"uint3", 3, 0},
    {"int4", 4, 22},         {"uint4", 4, 21},
    {"uint6", 6, 0},         {"int8", 8, 3},
    {"uint8", 8, 2},         {"int16", 16, 5},
    {"uint16", 16, 4},       {"int32", 32, 6},
    {"uint32", 32, 12},      {"int64", 64, 7},
    {"uint64", 64, 13},      {"float4e2m1", 4, 23},
    {"float6e2m3", 6, 0},    {"float6e3m2", 6, 0},
    {"float8e4m3fn", 8, 17}, {"float8e4m3fnuz", 8, 18},
    {"float8e5m2", 8, 19},   {"float8e5m2fnuz", 8, 20},
    {"float8e8m0", 8, 24},   {"float16", 16, 10},
    {"bfloat16", 16, 16},    {"float32", 32, 1},
    {"float64", 64, 11},     {"complex32", 32, 0},
    {"complex64", 64, 14},   {"complex128", 128, 15},
    {"string", 0, 8},
});
static_assert(kFacts.size() == static_cast<size_t>(kString) + 1);

}  // namespace

std::string_view type_name(ElementType type) { return kFacts[static_cast<size_t>(type)].name; }

ElementType type_named(std::string_view name) {
  for (size_t index = 0; index < kFacts.size(); ++index) {
    if (kFacts[index].name == name) return static_cast<ElementType>(index);
  }
  return kUnknown;
}

uint32_t bit_width(ElementType type) { return kFacts[static_cast<size_t>(type)].bits; }

bool is_integer(ElementType type) { return type >= kUint1 && type <= kUint64; }

bool is_signed_integer(ElementType type) { return is_integer(type) && type_name(type)[0] != 'u'; }

bool is_float(ElementType type) { return type >= kFloat4E2M1 && type <= kFloat64; }

bool is_complex(ElementType type) { return type >= kComplex32 && type <= kComplex128; }

ElementType type_from_onnx_number(int64_t number) {
  for (size_t index = 0; index < kFacts.size(); ++index) {
    if (kFacts[index].onnx_number == number) return static_cast<ElementType>(index);
  }
  return kUnknown;
}

}  // namespace netloupe
