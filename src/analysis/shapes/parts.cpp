// Operations that join tensors or take parts of them.
#include <algorithm>
#include <utility>

#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe::shapes {
namespace {

// How many blocks a small tensor has before an axis.
size_t blocks_before(const SymbolicDims& shape, size_t axis) {
  return static_cast<size_t>(product(std::span(shape).first(axis)).factor);
}

// Operands without elements give unknown ones, so that a shape can be known in part.
std::optional<SymbolicDims> joined_elements(RuleContext& context, const SymbolicDims& result,
                                            size_t axis) {
  if (!is_small(result) || context.operand_count() > kMostElements) return std::nullopt;
  const size_t blocks = blocks_before(result, axis);
  SymbolicDims joined;
  for (size_t block = 0; block < blocks; ++block) {
    for (size_t operand = 0; operand < context.operand_count(); ++operand) {
      if (!is_small(context.shape(operand))) return std::nullopt;
      const size_t length = static_cast<size_t>(product(context.shape(operand)).factor) / blocks;
      if (const SymbolicDims* elements = context.operand(operand).elements()) {
        append(joined, std::span(*elements).subspan(block * length, length));
      } else {
        joined.resize(joined.size() + length);
      }
    }
  }
  return joined;
}

// Empty if they don't fit the number of outputs.
SymbolicDims part_sizes(RuleContext& context, const SymbolicDim& whole, size_t count) {
  SymbolicDims sizes = context.numbers(Param::kSizes);
  double last_cut = 0;
  const SymbolicDims points = sizes.empty() ? context.numbers(Param::kPoints) : SymbolicDims();
  for (const SymbolicDim& point : points) {
    const double cut = point.number() < 0 ? point.number() + whole.number() : point.number();
    sizes.push_back(cut - std::exchange(last_cut, cut));
  }
  if (sizes.empty()) {
    const SymbolicDim share = floor_quotient(whole * -1, static_cast<double>(count)) * -1;
    sizes = SymbolicDims(count - 1, context.number(Param::kChunk, share));
  }
  if (sizes.size() == count - 1 && (!points.empty() || context.numbers(Param::kSizes).empty())) {
    sizes.push_back(-1);
  }
  const auto rest = std::ranges::find(sizes, SymbolicDim(-1));
  if (rest != sizes.end()) {
    *rest = 0;
    SymbolicDim left = whole;
    for (const SymbolicDim& size : sizes) left = context.symbols().sum(left, size * -1);
    *rest = left;
  }
  return sizes.size() == count ? sizes : SymbolicDims();
}

}  // namespace

SymbolicDims concat(RuleContext& context, Findings& findings) {
  SymbolicDims result = context.shape(0);
  const bool stacks = context.flag(Param::kStack);
  const size_t axis = context.axis(Param::kAxis, 0, result.size() + (stacks ? 1 : 0));
  for (size_t operand = 1; operand < context.operand_count(); ++operand) {
    const SymbolicDims& other = context.shape(operand);
    if (context.failed() || other.size() != result.size()) return context.fail();
    for (size_t at = 0; at < result.size(); ++at) {
      if (at == axis && !stacks) {
        result[at] = context.symbols().sum(result[at], other[at]);
      } else if (other[at].is_number()) {
        if (result[at].is_number() && result[at] != other[at]) {
          return context.contradict(cat("it joins ", context.text_of(context.shape(0)), " and ",
                                        context.text_of(other), " along axis ", axis));
        }
        result[at] = other[at];
      }
    }
  }
  if (context.failed()) return {};
  if (stacks) {
    const SymbolicDim count = static_cast<double>(context.operand_count());
    result.insert(result.begin() + static_cast<ptrdiff_t>(axis), count);
  }
  findings.elements = joined_elements(context, result, axis);
  return result;
}

SymbolicDims split(RuleContext& context, Findings& findings) {
  const SymbolicDims& input = context.shape(0);
  const size_t axis = context.axis(Param::kAxis, 0, input.size());
  const size_t count = findings.output_count;
  const bool unstacks = context.flag(Param::kUnstack);
  if (context.failed() || count == 0) return context.fail();
  const SymbolicDims sizes =
      unstacks ? SymbolicDims(count, 1) : part_sizes(context, input[axis], count);
  if (context.failed() || sizes.empty()) return context.fail();

  const Floats strides = strides_of(input);
  double first = 0;
  for (const SymbolicDim& size : sizes) {
    Fact& part = findings.outputs.emplace_back();
    part.type = context.operand(0).type;
    SymbolicDims kept = input;
    kept[axis] = size;
    part.shape = kept;
    if (unstacks) part.shape->erase(part.shape->begin() + static_cast<ptrdiff_t>(axis));
    if (const SymbolicDims* elements = foldable(context, 0, kept)) {
      part.set_elements(strided(*elements, kept, strides, first * strides[axis]));
    }
    first += size.number();
  }
  return {};
}

SymbolicDims gather(RuleContext& context, Findings& findings) {
  const SymbolicDims& data = context.shape(0);
  const SymbolicDims& indices = context.shape(1);
  const size_t axis = context.axis(Param::kAxis, 0, data.size());
  const size_t batch_dims = context.axis(Param::kBatchDims, 0, indices.size() + 1);
  if (context.failed() || context.integer(Param::kBatchDims, 0) < 0) return context.fail();
  SymbolicDims result;
  append(result, std::span(data).first(axis));
  append(result, std::span(indices).subspan(batch_dims));
  append(result, std::span(data).subspan(axis + 1));

  const SymbolicDims* elements =
      axis == 0 && batch_dims == 0 ? foldable(context, 0, result) : nullptr;
  const SymbolicDims* places = elements ? context.operand(1).elements() : nullptr;
  if (!places) return result;
  const SymbolicDims row{product(std::span(data).subspan(1))};
  SymbolicDims& taken = findings.elements.emplace();
  for (const SymbolicDim& place : *places) {
    const double index = place.number() < 0 ? place.number() + data[0].factor : place.number();
    append(taken, strided(*elements, row, {1}, index * row[0].factor));
  }
  return result;
}

SymbolicDims gather_nd(RuleContext& context, Findings& /*findings*/) {
  const SymbolicDims& data = context.shape(0);
  SymbolicDims result = context.shape(1);
  if (result.empty()) return context.fail();
  const double used = result.back().number() + context.number(Param::kBatchDims, 0).number();
  if (!(used >= 0 && used <= static_cast<double>(data.size()))) return context.fail();
  result.pop_back();
  append(result, std::span(data).subspan(static_cast<size_t>(used)));
  return result;
}

}  // namespace netloupe::shapes
