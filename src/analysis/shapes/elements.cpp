// Moving the elements of small tensors about.
#include "analysis/shapes/rules.h"

namespace netloupe::shapes {

const SymbolicDims* foldable(RuleContext& context, size_t operand, const SymbolicDims& result) {
  return !context.failed() && is_small(result) ? context.operand(operand).elements() : nullptr;
}

Floats strides_of(const SymbolicDims& shape) {
  Floats strides(shape.size());
  double stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= shape[axis].number();
  }
  return strides;
}

SymbolicDims strided(const SymbolicDims& elements, const SymbolicDims& shape, const Floats& strides,
                     double first) {
  SymbolicDims taken(static_cast<size_t>(product(shape).factor));
  for (size_t index = 0; index < taken.size(); ++index) {
    double place = first;
    size_t rest = index;
    for (size_t axis = shape.size(); axis-- > 0;) {
      const auto size = static_cast<size_t>(shape[axis].factor);
      place += static_cast<double>(rest % size) * strides[axis];
      rest /= size;
    }
    if (place >= 0 && place < static_cast<double>(elements.size())) {
      taken[index] = elements[static_cast<size_t>(place)];
    }
  }
  return taken;
}

}  // namespace netloupe::shapes
