#include "formats/openvino/xml.h"

#include <algorithm>
#include <utility>

#include "formats/reader/number_list.h"
#include "io/error.h"

namespace netloupe::openvino {
namespace {

constexpr std::pair<std::string_view, ElementType> kElementTypes[] = {
    {"f32", ElementType::kFloat32},
    {"f16", ElementType::kFloat16},
    {"f64", ElementType::kFloat64},
    {"bf16", ElementType::kBfloat16},
    {"i64", ElementType::kInt64},
    {"i32", ElementType::kInt32},
    {"i16", ElementType::kInt16},
    {"i8", ElementType::kInt8},
    {"i4", ElementType::kInt4},
    {"u64", ElementType::kUint64},
    {"u32", ElementType::kUint32},
    {"u16", ElementType::kUint16},
    {"u8", ElementType::kUint8},
    {"u6", ElementType::kUint6},
    {"u4", ElementType::kUint4},
    {"u3", ElementType::kUint3},
    {"u2", ElementType::kUint2},
    {"u1", ElementType::kUint1},
    {"bin", ElementType::kUint1},
    {"bool", ElementType::kBool},
    {"boolean", ElementType::kBool},
    {"string", ElementType::kString},
    {"f8e4m3", ElementType::kFloat8E4M3FN},
    {"f8e5m2", ElementType::kFloat8E5M2},
    {"f8e8m0", ElementType::kFloat8E8M0},
    {"f4e2m1", ElementType::kFloat4E2M1}};

// "?", -1 and ranges are all unknown.
Dim parse_dim(std::string_view text) {
  return {.size = std::max<int64_t>(-1, parse_integer(trim(text)).value_or(-1))};
}

}  // namespace

std::string_view text(Element element, const char* name) { return element.attribute(name).value(); }

uint64_t count(Element element, const char* name) {
  const int64_t number = parse_integer(trim(text(element, name))).value_or(-1);
  if (number < 0) {
    fail("the ", name, " of <", printable(element.name()), "> is ", in_quotes(text(element, name)),
         ", not a count");
  }
  return static_cast<uint64_t>(number);
}

ElementType element_type(std::string_view name) {
  std::string spelling = lowercase(name);
  if (spelling.starts_with("fp")) spelling.erase(1, 1);
  for (const auto& [known, type] : kElementTypes) {
    if (known == spelling) return type;
  }
  return ElementType::kUnknown;
}

Shape port_shape(Element port) {
  Shape shape;
  for (const Element dim : port.children("dim")) {
    limits::kRank.check(shape.size() + 1);
    shape.push_back(parse_dim(dim.child_value()));
  }
  return shape;
}

std::optional<Shape> parse_shape(std::string_view text) {
  if (text.contains("...")) return std::nullopt;
  Shape shape;
  for (const std::string_view size : split(text, ",[]")) {
    limits::kRank.check(shape.size());
    if (!trim(size).empty()) shape.push_back(parse_dim(size));
  }
  return shape;
}

Datum parse_setting(std::string_view text) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  Datum numbers = parse_number_list(split(text, ","));
  if (numbers.is_null()) return text;
  if (text.contains(',')) return numbers;
  return numbers.get<Ints>() ? Datum(numbers.as_ints()[0]) : Datum(numbers.as_floats()[0]);
}

std::vector<std::string> split_names(std::string_view text) {
  std::vector<std::string> names;
  bool continues = false;
  for (std::string_view part : split(text, ",")) {
    if (!continues) names.emplace_back();
    continues = part.ends_with('\\');
    if (continues) part.remove_suffix(1);
    names.back() += cat(part, continues ? "," : "");
  }
  std::erase(names, "");
  return names;
}

}  // namespace netloupe::openvino
