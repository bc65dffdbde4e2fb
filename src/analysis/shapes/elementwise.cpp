// Kinds that compute elements: arithmetic, reductions and generated tensors.
#include <algorithm>
#include <utility>

#include "analysis/shapes/rules.h"

namespace netloupe::shapes {
namespace {

enum class Arithmetic : uint8_t {
  kNone,
  // Of one operand.
  kNegate,
  kAbs,
  kFloor,
  kCeil,
  kSqrt,
  kReciprocal,
  kNot,
  // Of two or more.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kMin,
  kMax,
  kPower,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kAnd,
  kOr,
  kWhere,
};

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

// Past 2^53 a double no longer holds every integer.
Term compute(Arithmetic arithmetic, const Term& left, const Term& right, Symbols& symbols) {
  if (std::abs(left.factor) >= 0x1p53 || std::abs(right.factor) >= 0x1p53) return {};
  const Term result = compute_on_terms(arithmetic, left, right, symbols);
  return std::abs(result.factor) < 0x1p53 ? result : Term();
}

// The operand's elements, repeated to fill a small shape. Unknown ones if it has none.
Terms spread(Operation& operation, size_t operand, const Terms& result) {
  const Terms& shape = operation.shape(operand);
  const Terms* elements = operation.operand(operand).elements();
  const Floats own_strides = strides_of(shape);
  Floats strides(result.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1) strides[result.size() - shape.size() + axis] = own_strides[axis];
  }
  return strided(elements ? *elements : Terms(), result, strides);
}

std::optional<Terms> computed_elements(Operation& operation, const Terms& result) {
  const size_t count = operation.operand_count();
  if (operation.failed() || count > 8 || !is_small(result)) return std::nullopt;
  for (size_t operand = 0; operand < count; ++operand) {
    if (!operation.operand(operand).may_have_elements()) return std::nullopt;
  }
  const Arithmetic arithmetic = arithmetic_of(operation);
  if (arithmetic == Arithmetic::kNone || (count == 1) != (arithmetic < Arithmetic::kAdd)) {
    return std::nullopt;
  }

  Terms elements = spread(operation, 0, result);
  if (arithmetic == Arithmetic::kWhere) {
    if (count != 3) return std::nullopt;
    const Terms choices[] = {spread(operation, 1, result), spread(operation, 2, result)};
    for (size_t index = 0; index < elements.size(); ++index) {
      Term& condition = elements[index];
      condition = condition.is_number() ? choices[condition == 0][index] : Term();
    }
    return elements;
  }
  for (size_t operand = count == 1 ? 0 : 1; operand < count; ++operand) {
    const Terms others = spread(operation, operand, result);
    for (size_t index = 0; index < elements.size(); ++index) {
      elements[index] = compute(arithmetic, elements[index], others[index], operation.symbols());
    }
  }
  return elements;
}

}  // namespace

Terms broadcast_shapes(Operation& operation, const Terms& left, const Terms& right) {
  const Terms& shorter = left.size() < right.size() ? left : right;
  Terms result = left.size() < right.size() ? right : left;
  for (size_t axis = 0; axis < shorter.size(); ++axis) {
    Term& size = result[result.size() - shorter.size() + axis];
    const Term& other = shorter[axis];
    if (other == 1 || other == size) continue;
    if (size == 1 || (other.is_number() && !size.is_number())) {
      size = other;
    } else if (other.is_number()) {
      return operation.fail();
    } else if (!size.is_number()) {
      size = {};  // Either of them might be 1.
    }
  }
  return result;
}

Terms same(Operation& operation, Findings& /*findings*/) { return operation.shape(0); }

Terms identity(Operation& operation, Findings& findings) {
  const Terms& shape = operation.shape(0);
  if (const Terms* elements = foldable(operation, 0, shape)) findings.elements = *elements;
  return shape;
}

Terms elementwise(Operation& operation, Findings& findings) {
  Terms result = operation.shape(0);
  for (size_t operand = 1; operand < operation.operand_count(); ++operand) {
    result = broadcast_shapes(operation, result, operation.shape(operand));
  }
  findings.elements = computed_elements(operation, result);
  return result;
}

Terms reduce(Operation& operation, Findings& findings) {
  const Terms& input = operation.shape(0);
  const std::vector<size_t> axes = operation.axes("axes", input.size());
  const bool keep = operation.flag("keep");
  if (axes.empty() && operation.flag("empty_is_none")) return input;
  Terms result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (!axes.empty() && !std::ranges::contains(axes, axis)) {
      result.push_back(input[axis]);
    } else if (keep) {
      result.push_back(1);
    }
  }

  const Terms* elements = product(result) == 1 ? foldable(operation, 0, result) : nullptr;
  if (!elements || elements->empty()) return result;
  using enum Arithmetic;
  const Arithmetic arithmetic = arithmetic_of(operation);
  if (arithmetic == kAdd || arithmetic == kMultiply || arithmetic == kMin || arithmetic == kMax) {
    Term total = elements->front();
    for (const Term& element : std::span(*elements).subspan(1)) {
      total = compute(arithmetic, total, element, operation.symbols());
    }
    findings.elements = Terms{total};
  }
  return result;
}

Terms broadcast(Operation& operation, Findings& findings) {
  if (!operation.has("shape")) return operation.fail();
  Terms target = operation.terms("shape");
  std::ranges::replace(target, Term(-1), Term(1));
  Terms result = broadcast_shapes(operation, operation.shape(0), target);
  if (foldable(operation, 0, result)) findings.elements = spread(operation, 0, result);
  return result;
}

Terms fill(Operation& operation, Findings& findings) {
  if (!operation.has("shape")) return operation.fail();
  Terms result = operation.terms("shape");
  if (is_small(result)) {
    findings.elements =
        Terms(static_cast<size_t>(product(result).factor), operation.term("value", {}));
  }
  return result;
}

Terms range(Operation& operation, Findings& findings) {
  const Term start = operation.term("start", 0);
  const Term step = operation.term("step", 1);
  const Term span = operation.symbols().sum(operation.term("limit", {}), start * -1);
  if (!span.is_number() || !step.is_number() || step == 0) {
    const Term count = exact_quotient(span, step);
    return {count.factor > 0 ? count : Term()};
  }
  const double steps = span.factor / step.factor;
  // Runtimes differ where rounding decides whether the last step is taken.
  if (steps != std::round(steps) && std::abs(steps - std::round(steps)) < 1e-5) return {Term()};
  Terms result{std::max(std::ceil(steps), 0.0)};
  if (is_small(result)) {
    Terms& elements = findings.elements.emplace(static_cast<size_t>(result[0].factor));
    for (size_t index = 0; index < elements.size(); ++index) {
      elements[index] = start.number() + static_cast<double>(index) * step.factor;
    }
  }
  return result;
}

}  // namespace netloupe::shapes
