// Kinds that join tensors or take parts of them.
#include <algorithm>
#include <utility>

#include "analysis/shapes/rules.h"

namespace netloupe::shapes {
namespace {

// How many blocks a small tensor has before an axis.
size_t blocks_before(const Terms& shape, size_t axis) {
  return static_cast<size_t>(product(std::span(shape).first(axis)).factor);
}

// Operands without elements give unknown ones, so that a shape can be known in part.
std::optional<Terms> joined_elements(Operation& operation, const Terms& result, size_t axis) {
  if (!is_small(result) || operation.operand_count() > kMostElements) return std::nullopt;
  const size_t blocks = blocks_before(result, axis);
  Terms joined;
  for (size_t block = 0; block < blocks; ++block) {
    for (size_t operand = 0; operand < operation.operand_count(); ++operand) {
      if (!is_small(operation.shape(operand))) return std::nullopt;
      const size_t length = static_cast<size_t>(product(operation.shape(operand)).factor) / blocks;
      if (const Terms* elements = operation.operand(operand).elements()) {
        append(joined, std::span(*elements).subspan(block * length, length));
      } else {
        joined.resize(joined.size() + length);
      }
    }
  }
  return joined;
}

// Empty if they don't fit the number of outputs.
Terms part_sizes(Operation& operation, const Term& whole, size_t count) {
  Terms sizes = operation.terms("sizes");
  double last_cut = 0;
  const Terms points = sizes.empty() ? operation.terms("points") : Terms();
  for (const Term& point : points) {
    const double cut = point.number() < 0 ? point.number() + whole.number() : point.number();
    sizes.push_back(cut - std::exchange(last_cut, cut));
  }
  if (sizes.empty()) {
    const Term share = floor_quotient(whole * -1, static_cast<double>(count)) * -1;
    sizes = Terms(count - 1, operation.term("chunk", share));
  }
  if (sizes.size() == count - 1 && (!points.empty() || operation.terms("sizes").empty())) {
    sizes.push_back(-1);
  }
  const auto rest = std::ranges::find(sizes, Term(-1));
  if (rest != sizes.end()) {
    *rest = 0;
    Term left = whole;
    for (const Term& size : sizes) left = operation.symbols().sum(left, size * -1);
    *rest = left;
  }
  return sizes.size() == count ? sizes : Terms();
}

}  // namespace

Terms concat(Operation& operation, Findings& findings) {
  Terms result = operation.shape(0);
  const bool stacks = operation.flag("stack");
  const size_t axis = operation.axis("axis", 0, result.size() + (stacks ? 1 : 0));
  for (size_t operand = 1; operand < operation.operand_count(); ++operand) {
    const Terms& other = operation.shape(operand);
    if (operation.failed() || other.size() != result.size()) return operation.fail();
    for (size_t at = 0; at < result.size(); ++at) {
      if (at == axis && !stacks) {
        result[at] = operation.symbols().sum(result[at], other[at]);
      } else if (other[at].is_number()) {
        if (result[at].is_number() && result[at] != other[at]) return operation.fail();
        result[at] = other[at];
      }
    }
  }
  if (operation.failed()) return {};
  if (stacks) {
    const Term count = static_cast<double>(operation.operand_count());
    result.insert(result.begin() + static_cast<ptrdiff_t>(axis), count);
  }
  findings.elements = joined_elements(operation, result, axis);
  return result;
}

Terms split(Operation& operation, Findings& findings) {
  const Terms& input = operation.shape(0);
  const size_t axis = operation.axis("axis", 0, input.size());
  const size_t count = findings.output_count;
  const bool unstacks = operation.flag("unstack");
  if (operation.failed() || count == 0) return operation.fail();
  const Terms sizes = unstacks ? Terms(count, 1) : part_sizes(operation, input[axis], count);
  if (operation.failed() || sizes.empty()) return operation.fail();

  const Floats strides = strides_of(input);
  double first = 0;
  for (const Term& size : sizes) {
    Fact& part = findings.outputs.emplace_back();
    part.type = operation.operand(0).type;
    Terms kept = input;
    kept[axis] = size;
    part.shape = kept;
    if (unstacks) part.shape->erase(part.shape->begin() + static_cast<ptrdiff_t>(axis));
    if (const Terms* elements = foldable(operation, 0, kept)) {
      part.set_elements(strided(*elements, kept, strides, first * strides[axis]));
    }
    first += size.number();
  }
  return {};
}

Terms gather(Operation& operation, Findings& findings) {
  const Terms& data = operation.shape(0);
  const Terms& indices = operation.shape(1);
  const size_t axis = operation.axis("axis", 0, data.size());
  const size_t batch_dims = operation.axis("batch_dims", 0, indices.size() + 1);
  if (operation.failed() || operation.integer("batch_dims", 0) < 0) return operation.fail();
  Terms result;
  append(result, std::span(data).first(axis));
  append(result, std::span(indices).subspan(batch_dims));
  append(result, std::span(data).subspan(axis + 1));

  const Terms* elements = axis == 0 && batch_dims == 0 ? foldable(operation, 0, result) : nullptr;
  const Terms* places = elements ? operation.operand(1).elements() : nullptr;
  if (!places) return result;
  const Terms row{product(std::span(data).subspan(1))};
  Terms& taken = findings.elements.emplace();
  for (const Term& place : *places) {
    const double index = place.number() < 0 ? place.number() + data[0].factor : place.number();
    append(taken, strided(*elements, row, {1}, index * row[0].factor));
  }
  return result;
}

Terms gather_nd(Operation& operation, Findings& /*findings*/) {
  const Terms& data = operation.shape(0);
  Terms result = operation.shape(1);
  if (result.empty()) return operation.fail();
  const double used = result.back().number() + operation.term("batch_dims", 0).number();
  if (!(used >= 0 && used <= static_cast<double>(data.size()))) return operation.fail();
  result.pop_back();
  append(result, std::span(data).subspan(static_cast<size_t>(used)));
  return result;
}

}  // namespace netloupe::shapes
