// Operations that rearrange axes.
#include <algorithm>

#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe::shapes {
namespace {

// For operations that leave the elements in their order.
SymbolicDims with_same_elements(RuleContext& context, Findings& findings, SymbolicDims result) {
  if (const SymbolicDims* elements = foldable(context, 0, result)) findings.elements = *elements;
  return result;
}

// A place between axes, from 0 to the rank. Negative ones count from the end.
size_t boundary(RuleContext& context, Param name, int64_t otherwise, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  const int64_t place = context.integer(name, otherwise);
  return static_cast<size_t>(std::clamp<int64_t>(place < 0 ? place + count : place, 0, count));
}

}  // namespace

SymbolicDims reshape(RuleContext& context, Findings& findings) {
  const Argument& target = context.argument(Param::kShape);
  if (!target.has_numbers()) return context.fail();
  const std::optional<SymbolicDims>& input = context.operand(0).shape;
  const bool zero_copies = !context.flag(Param::kLiteralZero);
  SymbolicDims result;
  if (context.integer(Param::kAxis, 0) != 0) {
    result = context.shape(0);
    result.resize(boundary(context, Param::kAxis, 0, result.size()));
  }
  append(result, target.numbers);

  SymbolicDim* rest = nullptr;
  for (size_t axis = 0; axis < result.size(); ++axis) {
    SymbolicDim& size = result[axis];
    if (size == 0 && zero_copies) {
      size = input && axis < input->size() ? (*input)[axis] : SymbolicDim();
    } else if (size == -1) {
      if (rest) return context.fail();
      size = 1;
      rest = &size;
    }
  }
  const SymbolicDim count = input ? product(*input) : SymbolicDim();
  const SymbolicDim others = product(result);
  if (rest) *rest = exact_quotient(count, others);
  if (count.is_number() && others.is_number() && (rest ? rest->is_unknown() : count != others)) {
    return context.contradict(
        cat("it can't reshape ", context.text_of(*input), " to ", context.text_of(target.numbers)));
  }
  return with_same_elements(context, findings, std::move(result));
}

SymbolicDims flatten(RuleContext& context, Findings& findings) {
  const std::span<const SymbolicDim> input = context.shape(0);
  const size_t first = boundary(context, Param::kAxis, 1, input.size());
  if (!context.has(Param::kEndAxis)) {
    return with_same_elements(context, findings,
                              {product(input.first(first)), product(input.subspan(first))});
  }
  const size_t end = context.axis(Param::kEndAxis, -1, input.size()) + 1;
  if (context.failed() || end <= first) return context.fail();
  SymbolicDims result;
  append(result, input.first(first));
  result.push_back(product(input.subspan(first, end - first)));
  append(result, input.subspan(end));
  return with_same_elements(context, findings, std::move(result));
}

SymbolicDims squeeze(RuleContext& context, Findings& findings) {
  const SymbolicDims& input = context.shape(0);
  const std::vector<size_t> axes = context.axes(Param::kAxes, input.size());
  SymbolicDims result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const SymbolicDim& size = input[axis];
    const bool is_listed = std::ranges::contains(axes, axis);
    if (axes.empty() ? !size.is_number() : is_listed && size.is_number() && size != 1) {
      return context.fail();
    }
    if (axes.empty() ? size != 1 : !is_listed) result.push_back(size);
  }
  return with_same_elements(context, findings, std::move(result));
}

SymbolicDims unsqueeze(RuleContext& context, Findings& findings) {
  const SymbolicDims& input = context.shape(0);
  SymbolicDims result(input.size() + context.numbers(Param::kAxes).size());
  const std::vector<size_t> axes = context.axes(Param::kAxes, result.size());
  if (!context.has(Param::kAxes)) return context.fail();
  size_t next = 0;
  for (size_t axis = 0; axis < result.size(); ++axis) {
    const bool is_new = std::ranges::contains(axes, axis);
    if (!is_new && next == input.size()) return context.fail();
    result[axis] = is_new ? 1 : input[next++];
  }
  return with_same_elements(context, findings, std::move(result));
}

SymbolicDims transpose(RuleContext& context, Findings& findings) {
  const SymbolicDims& input = context.shape(0);
  std::vector<size_t> order = context.axes(Param::kOrder, input.size());
  if (order.empty()) {
    for (size_t axis = input.size(); axis-- > 0;) order.push_back(axis);
  }
  if (context.failed() || order.size() != input.size()) return context.fail();
  SymbolicDims result;
  result.reserve(order.size());
  for (const size_t axis : order) result.push_back(input[axis]);

  if (const SymbolicDims* elements = foldable(context, 0, result)) {
    const Floats own_strides = strides_of(input);
    Floats strides;
    for (const size_t axis : order) strides.push_back(own_strides[axis]);
    findings.elements = strided(*elements, result, strides);
  }
  return result;
}

SymbolicDims tile(RuleContext& context, Findings& /*findings*/) {
  const SymbolicDims& input = context.shape(0);
  const SymbolicDims repeats = context.numbers(Param::kRepeats);
  if (!context.has(Param::kRepeats)) return context.fail();
  // One unknown number says nothing of the other axes.
  if (repeats.size() == 1 && repeats[0].is_unknown())
    return SymbolicDims(std::max<size_t>(input.size(), 1));
  SymbolicDims result(std::max(input.size(), repeats.size()), 1);
  for (const SymbolicDims* factors : {&input, &repeats}) {
    SymbolicDim* size = result.data() + (result.size() - factors->size());
    for (const SymbolicDim& factor : *factors) {
      *size = *size * factor;
      ++size;
    }
  }
  return result;
}

SymbolicDims shape(RuleContext& context, Findings& findings) {
  const std::optional<SymbolicDims>& input = context.operand(0).shape;
  const std::string_view measure = context.text(Param::kMeasure);
  if (!input) return measure.empty() ? SymbolicDims(1) : SymbolicDims();
  SymbolicDims& elements = findings.elements.emplace();
  if (!measure.empty()) {
    elements.push_back(measure == "rank" ? static_cast<double>(input->size()) : product(*input));
    return {};
  }
  const std::vector<size_t> order = context.axes(Param::kOrder, input->size());
  const size_t count = order.empty() ? input->size() : order.size();
  const size_t end = boundary(context, Param::kEnd, static_cast<int64_t>(count), count);
  for (size_t at = boundary(context, Param::kStart, 0, count); at < end && !context.failed();
       ++at) {
    elements.push_back((*input)[order.empty() ? at : order[at]]);
  }
  return {static_cast<double>(elements.size())};
}

SymbolicDims set_axis(RuleContext& context, Findings& /*findings*/) {
  SymbolicDims result = context.shape(0);
  const bool inserts = context.flag(Param::kInsert);
  const size_t axis = context.axis(Param::kAxis, -1, result.size() + (inserts ? 1 : 0));
  if (context.failed()) return {};
  if (inserts) result.insert(result.begin() + static_cast<ptrdiff_t>(axis), SymbolicDim());
  result[axis] = context.number(Param::kSize, {});
  return result;
}

}  // namespace netloupe::shapes
