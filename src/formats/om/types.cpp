#include "formats/om/types.h"

#include <array>
#include <utility>

#include "io/text.h"

namespace netloupe::om {
namespace {

// By a descriptor's number. The quantised types, 18 to 22, are plain integers.
constexpr std::array kTypeNames{
    "",           "float32",    "float16",       "int8",           "uint8",      "int16",
    "uint16",     "int32",      "int64",         "uint32",         "uint64",     "bool",
    "float64",    "string",     "dual_sub_int8", "dual_sub_uint8", "complex64",  "complex128",
    "int8",       "int16",      "int32",         "uint8",          "uint16",     "resource",
    "string_ref", "dual",       "variant",       "bfloat16",       "int4",       "uint1",
    "int2",       "uint2",      "complex32",     "hifloat8",       "float8e5m2", "float8e4m3fn",
    "float8e8m0", "float6e3m2", "float6e2m3",    "float4e2m1",     "float4e1m2", "hifloat4"};

// From an attribute's number to a descriptor's. The families agree only on these.
constexpr std::array<uint8_t, 13> kCommonTypes{1, 2, 3, 7, 4, 0, 5, 6, 9, 8, 10, 12, 11};
constexpr int64_t kAscendUndefined = 28;
constexpr int64_t kHiaiUndefined = 17;

}  // namespace

std::string descriptor_type_name(int64_t number, Family family) {
  const size_t known = family == Family::kAscend ? kTypeNames.size() : kCommonTypes.size();
  if (number < 0 || std::cmp_greater_equal(number, known)) return cat("type ", number);
  return kTypeNames[static_cast<size_t>(number)];
}

std::string attribute_type_name(int64_t number, Family family) {
  if (number >= 0 && std::cmp_less(number, kCommonTypes.size())) {
    return kTypeNames[kCommonTypes[static_cast<size_t>(number)]];
  }
  if (number == (family == Family::kAscend ? kAscendUndefined : kHiaiUndefined)) return "";
  const bool is_shifted = family == Family::kAscend && number > kAscendUndefined &&
                          std::cmp_less_equal(number, kTypeNames.size());
  return descriptor_type_name(is_shifted ? number - 1 : number, family);
}

std::string_view layout_name(int64_t number, Family family) {
  const bool is_ascend = family == Family::kAscend;
  switch (number) {
    case 0: return "NCHW";
    case 1: return "NHWC";
    case 2: return "ND";
    case 3: return "NC1HWC0";
    case 4: return "FRACTAL_Z";
    case 12: return "NC1HWC0_C04";
    case 13: return "FRACTAL_Z_C04";
    case 16: return "HWCN";
    case 27: return is_ascend ? "NDHWC" : "";
    case 29: return is_ascend ? "FRACTAL_NZ" : "";
    case 30: return is_ascend ? "NCDHW" : "";
    default: return "";
  }
}

}  // namespace netloupe::om
