// Moving the elements of small tensors about.
#include "analysis/shapes/rules.h"

namespace netloupe::shapes {

const Terms* foldable(Operation& operation, size_t operand, const Terms& result) {
  return !operation.failed() && is_small(result) ? operation.operand(operand).elements() : nullptr;
}

Floats strides_of(const Terms& shape) {
  Floats strides(shape.size());
  double stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= shape[axis].number();
  }
  return strides;
}

Terms strided(const Terms& elements, const Terms& shape, const Floats& strides, double first) {
  Terms taken(static_cast<size_t>(product(shape).factor));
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
