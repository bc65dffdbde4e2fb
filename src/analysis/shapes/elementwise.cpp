// Operations that compute elements: arithmetic, reductions and generated tensors.
#include <algorithm>

#include "analysis/shapes/arithmetic.h"
#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe::shapes {
namespace {

// The operand's elements, repeated to fill a small shape. Unknown ones if it has none.
SymbolicDims spread(RuleContext& context, size_t operand, const SymbolicDims& result) {
  const SymbolicDims& shape = context.shape(operand);
  const SymbolicDims* elements = context.operand(operand).elements();
  const Floats own_strides = strides_of(shape);
  Floats strides(result.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1) strides[result.size() - shape.size() + axis] = own_strides[axis];
  }
  return strided(elements ? *elements : SymbolicDims(), result, strides);
}

std::optional<SymbolicDims> computed_elements(RuleContext& context, const SymbolicDims& result) {
  const size_t count = context.operand_count();
  const Op arithmetic = context.op().op;
  if (context.failed() || count > 8 || !is_small(result) || !is_computable(arithmetic, count))
    return std::nullopt;
  for (size_t operand = 0; operand < count; ++operand) {
    if (!context.operand(operand).may_have_elements()) return std::nullopt;
  }

  SymbolicDims elements = spread(context, 0, result);
  if (arithmetic == Op::kWhere) {
    if (count != 3) return std::nullopt;
    const SymbolicDims choices[] = {spread(context, 1, result), spread(context, 2, result)};
    for (size_t index = 0; index < elements.size(); ++index) {
      SymbolicDim& condition = elements[index];
      condition = condition.is_number() ? choices[condition == 0][index] : SymbolicDim();
    }
    return elements;
  }
  for (size_t operand = count == 1 ? 0 : 1; operand < count; ++operand) {
    const SymbolicDims others = spread(context, operand, result);
    for (size_t index = 0; index < elements.size(); ++index) {
      elements[index] = compute(arithmetic, elements[index], others[index], context.symbols());
    }
  }
  return elements;
}

Op step_of_reduction(Op op) {
  switch (op) {
    case Op::kReduceSum: return Op::kAdd;
    case Op::kReduceProd: return Op::kMul;
    case Op::kReduceMin: return Op::kMin;
    case Op::kReduceMax: return Op::kMax;
    default: return Op::kUnknown;
  }
}

}  // namespace

SymbolicDims broadcast_shapes(RuleContext& context, const SymbolicDims& left,
                              const SymbolicDims& right) {
  const SymbolicDims& shorter = left.size() < right.size() ? left : right;
  SymbolicDims result = left.size() < right.size() ? right : left;
  for (size_t axis = 0; axis < shorter.size(); ++axis) {
    SymbolicDim& size = result[result.size() - shorter.size() + axis];
    const SymbolicDim& other = shorter[axis];
    if (other == 1 || other == size) continue;
    if (size == 1 || (other.is_number() && !size.is_number())) {
      size = other;
    } else if (other.is_number()) {
      return context.contradict(cat("the shapes ", context.text_of(left), " and ",
                                    context.text_of(right), " don't broadcast"));
    } else if (!size.is_number()) {
      size = {};  // Either of them might be 1.
    }
  }
  return result;
}

SymbolicDims same(RuleContext& context, Findings& /*findings*/) { return context.shape(0); }

SymbolicDims identity(RuleContext& context, Findings& findings) {
  const SymbolicDims& shape = context.shape(0);
  if (const SymbolicDims* elements = foldable(context, 0, shape)) findings.elements = *elements;
  return shape;
}

SymbolicDims elementwise(RuleContext& context, Findings& findings) {
  SymbolicDims result = context.shape(0);
  for (size_t operand = 1; operand < context.operand_count(); ++operand) {
    result = broadcast_shapes(context, result, context.shape(operand));
  }
  findings.elements = computed_elements(context, result);
  return result;
}

SymbolicDims reduce(RuleContext& context, Findings& findings) {
  const SymbolicDims& input = context.shape(0);
  const std::vector<size_t> axes = context.axes(Param::kAxes, input.size());
  const bool keep = context.flag(Param::kKeep);
  if (axes.empty() && context.flag(Param::kEmptyIsNone)) return input;
  SymbolicDims result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (!axes.empty() && !std::ranges::contains(axes, axis)) {
      result.push_back(input[axis]);
    } else if (keep) {
      result.push_back(1);
    }
  }

  const SymbolicDims* elements = product(result) == 1 ? foldable(context, 0, result) : nullptr;
  if (!elements || elements->empty()) return result;
  if (const Op arithmetic = step_of_reduction(context.op().op); arithmetic != Op::kUnknown) {
    SymbolicDim total = elements->front();
    for (const SymbolicDim& element : std::span(*elements).subspan(1)) {
      total = compute(arithmetic, total, element, context.symbols());
    }
    findings.elements = SymbolicDims{total};
  }
  return result;
}

SymbolicDims broadcast(RuleContext& context, Findings& findings) {
  if (!context.has(Param::kShape)) return context.fail();
  SymbolicDims target = context.numbers(Param::kShape);
  std::ranges::replace(target, SymbolicDim(-1), SymbolicDim(1));
  SymbolicDims result = broadcast_shapes(context, context.shape(0), target);
  if (foldable(context, 0, result)) findings.elements = spread(context, 0, result);
  return result;
}

SymbolicDims fill(RuleContext& context, Findings& findings) {
  if (!context.has(Param::kShape)) return context.fail();
  SymbolicDims result = context.numbers(Param::kShape);
  if (is_small(result)) {
    findings.elements = SymbolicDims(static_cast<size_t>(product(result).factor),
                                     context.number(Param::kValue, {}));
  }
  return result;
}

SymbolicDims range(RuleContext& context, Findings& findings) {
  const SymbolicDim start = context.number(Param::kStart, 0);
  const SymbolicDim step = context.number(Param::kStep, 1);
  const SymbolicDim span = context.symbols().sum(context.number(Param::kLimit, {}), start * -1);
  if (!span.is_number() || !step.is_number() || step == 0) {
    const SymbolicDim count = exact_quotient(span, step);
    return {count.factor > 0 ? count : SymbolicDim()};
  }
  const double steps = span.factor / step.factor;
  // Runtimes differ where rounding decides whether the last step is taken.
  const double tolerance =
      start.is_whole() && step.is_whole() ? 1e-5 : 1e-5 + (1e-6 * std::abs(steps));
  if (steps != std::round(steps) && std::abs(steps - std::round(steps)) < tolerance)
    return {SymbolicDim()};
  SymbolicDims result{std::max(std::ceil(steps), 0.0)};
  if (is_small(result)) {
    SymbolicDims& elements = findings.elements.emplace(static_cast<size_t>(result[0].factor));
    for (size_t index = 0; index < elements.size(); ++index) {
      elements[index] = start.number() + static_cast<double>(index) * step.factor;
    }
  }
  return result;
}

}  // namespace netloupe::shapes
