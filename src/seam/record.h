// Declares what crosses between C++ and TypeScript. A struct or an enum that is marked here can be
// written as JSON and read from it, and the build generates its TypeScript type.
//
//   enum class Side : uint8_t { kLeft, kRight };
//   NETLOUPE_ENUM(Side, "left", "right")         // type Side = "left" | "right"
//
//   struct Page {                                // interface Page {
//     uint32_t first_row;                        //   firstRow: number;
//     std::optional<Side> side;                  //   side: Side | null;
//     NETLOUPE_RECORD(Page, first_row, side)     // }
//   };
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define NETLOUPE_FIELDS(Name, all_optional, ...)                                            \
  static constexpr ::netloupe::seam::RecordInfo kRecord{#Name, #__VA_ARGS__, all_optional}; \
  void visit_fields(const auto& visit) { visit(__VA_ARGS__); }                              \
  void visit_fields(const auto& visit) const { visit(__VA_ARGS__); }

#define NETLOUPE_RECORD(Name, ...) NETLOUPE_FIELDS(Name, false, __VA_ARGS__)

// A record of which TypeScript may leave out any field, which then keeps its default.
#define NETLOUPE_OPTIONS(Name, ...) NETLOUPE_FIELDS(Name, true, __VA_ARGS__)

// Goes in the enum's own namespace, and names its values in order from 0.
#define NETLOUPE_ENUM(Name, ...)                                        \
  constexpr std::string_view enum_title(Name /*any*/) { return #Name; } \
  constexpr auto enum_names(Name /*any*/) { return std::to_array<std::string_view>({__VA_ARGS__}); }
// NOLINTEND(bugprone-macro-parentheses)

namespace netloupe::seam {

struct RecordInfo {
  std::string_view name;
  std::string_view fields;  // "first_row, side"
  bool all_optional;
};

template <class Enum>
std::string_view name_of(Enum value) {
  return enum_names(value)[static_cast<size_t>(value)];
}

// A field that is left out when it is empty, where std::optional gives null.
template <class Content>
struct Omittable : std::optional<Content> {
  using std::optional<Content>::optional;
};

// A number that may be NaN, infinite or too large for JavaScript, and then arrives as a string.
struct Scalar {
  Scalar() = default;
  Scalar(double real) : number(real) {}
  template <std::integral Integer>
  Scalar(Integer integer)
      : number(std::in_range<int64_t>(integer) ? static_cast<int64_t>(integer) : INT64_MAX) {}

  std::variant<int64_t, double> number;
};

// An object with keys of the caller's choice, in their order.
template <class Content>
struct Dictionary : std::vector<std::pair<std::string, Content>> {
  using std::vector<std::pair<std::string, Content>>::vector;
};

// Numbers that reach JavaScript as a typed array, beside the JSON.
template <class Number>
struct TypedArray : std::vector<Number> {
  using std::vector<Number>::vector;
};

template <size_t Size>
struct Literal {
  constexpr Literal(const char (&text)[Size]) { std::ranges::copy(text, letters.begin()); }
  std::array<char, Size> letters{};
};

// The field `kind` of each record of a std::variant, which tells them apart: Tag<"csv"> kind.
template <Literal Text>
struct Tag {
  static constexpr std::string_view kText{Text.letters.data()};
};

}  // namespace netloupe::seam
