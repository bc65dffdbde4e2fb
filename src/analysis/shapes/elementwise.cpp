// Kinds that compute elements: arithmetic, reductions and generated tensors.
#include <algorithm>

#include "analysis/shapes/arithmetic.h"
#include "analysis/shapes/rules.h"

namespace netloupe::shapes {
namespace {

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
