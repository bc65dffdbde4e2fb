#include "analysis/shapes/arithmetic.h"

#include <algorithm>
#include <utility>

namespace netloupe::shapes {
namespace {

Term compute_on_numbers(Arithmetic arithmetic, double left, double right) {
  using enum Arithmetic;
  if (std::isnan(left) || std::isnan(right)) return {};
  switch (arithmetic) {
    case kAbs: return std::abs(left);
    case kFloor: return std::floor(left);
    case kCeil: return std::ceil(left);
    case kSqrt: return std::sqrt(left);
    case kReciprocal: return left == 0 ? Term() : 1 / left;
    case kNot: return left == 0;
    case kDivide: return right == 0 ? Term() : left / right;
    // Formats disagree on the sign of a remainder.
    case kModulo: return left >= 0 && right > 0 ? std::fmod(left, right) : Term();
    case kMin: return std::min(left, right);
    case kMax: return std::max(left, right);
    case kPower: return right == 2 ? left * left : right == 0.5 ? std::sqrt(left) : Term();
    case kEqual: return left == right;
    case kNotEqual: return left != right;
    case kLess: return left < right;
    case kLessEqual: return left <= right;
    case kGreater: return left > right;
    case kGreaterEqual: return left >= right;
    case kAnd: return left != 0 && right != 0;
    case kOr: return left != 0 || right != 0;
    default: return {};
  }
}

Term compute_on_terms(Arithmetic arithmetic, const Term& left, const Term& right,
                      Symbols& symbols) {
  using enum Arithmetic;
  if (arithmetic == kAdd) return symbols.sum(left, right);
  if (arithmetic == kSubtract) return symbols.sum(left, right * -1);
  if (arithmetic == kMultiply) return left * right;
  if (arithmetic == kNegate) return left * -1;
  if (arithmetic == kFloorDivide) return floor_quotient(left, right);
  if (!left.is_symbolic() && !right.is_symbolic()) {
    return compute_on_numbers(arithmetic, left.factor, right.factor);
  }
  if (arithmetic == kDivide) return exact_quotient(left, right);
  if (arithmetic == kFloor || arithmetic == kCeil) return left;
  if (left == right && (arithmetic == kMin || arithmetic == kMax)) return left;
  // Exporters compare sizes with -1 before they expand a tensor.
  const bool differ = left.factor > 0 && right.number() < 0;
  if (arithmetic == kEqual && (differ || left == right)) return !differ;
  return {};
}

}  // namespace

Arithmetic arithmetic_of(const Operation& operation) {
  using enum Arithmetic;
  static constexpr std::pair<const char*, Arithmetic> kNames[] = {
      {"add", kAdd},
      {"sum", kAdd},
      {"sub", kSubtract},
      {"mul", kMultiply},
      {"prod", kMultiply},
      {"div", kDivide},
      {"realdiv", kDivide},
      {"floordiv", kFloorDivide},
      {"mod", kModulo},
      {"floormod", kModulo},
      {"min", kMin},
      {"minimum", kMin},
      {"max", kMax},
      {"maximum", kMax},
      {"pow", kPower},
      {"neg", kNegate},
      {"abs", kAbs},
      {"floor", kFloor},
      {"ceil", kCeil},
      {"sqrt", kSqrt},
      {"reciprocal", kReciprocal},
      {"equal", kEqual},
      {"notequal", kNotEqual},
      {"less", kLess},
      {"lessequal", kLessEqual},
      {"greater", kGreater},
      {"greaterequal", kGreaterEqual},
      {"and", kAnd},
      {"or", kOr},
      {"not", kNot},
      {"where", kWhere},
      {"select", kWhere},
  };
  const std::string_view name =
      operation.has("operation") ? operation.text("operation") : operation.node().title();
  for (const auto& [plain, arithmetic] : kNames) {
    if (is_spelling_of(name, plain)) return arithmetic;
  }
  return kNone;
}

// Past 2^53 a double no longer holds every integer.
Term compute(Arithmetic arithmetic, const Term& left, const Term& right, Symbols& symbols) {
  if (std::abs(left.factor) >= 0x1p53 || std::abs(right.factor) >= 0x1p53) return {};
  const Term result = compute_on_terms(arithmetic, left, right, symbols);
  return std::abs(result.factor) < 0x1p53 ? result : Term();
}

}  // namespace netloupe::shapes
