#include "model/shape.h"

#include <algorithm>

#include "io/limits.h"
#include "io/text.h"

namespace netloupe {

Shape shape_of(const Ints& sizes) {
  limits::kRank.check(sizes.size());
  Shape shape(sizes.size());
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    shape[axis].size = std::max<int64_t>(sizes[axis], -1);
  }
  return shape;
}

std::optional<Ints> sizes_of(const Shape& shape) {
  Ints sizes;
  sizes.reserve(shape.size());
  for (const Dim& dim : shape) {
    if (!dim.is_number()) return std::nullopt;
    sizes.push_back(dim.size);
  }
  return sizes;
}

std::optional<uint64_t> element_count(const Ints& sizes) {
  // Zeros are left out of the product, so that the strides of an empty tensor can't overflow.
  uint64_t product = 1;
  bool is_empty = false;
  for (const int64_t size : sizes) {
    if (size < 0 || static_cast<uint64_t>(size) > limits::kElements.most / product) {
      return std::nullopt;
    }
    is_empty |= size == 0;
    product *= std::max<uint64_t>(size, 1);
  }
  return is_empty ? 0 : product;
}

std::optional<uint64_t> element_count(const Shape& shape) {
  const std::optional<Ints> sizes = sizes_of(shape);
  return sizes ? element_count(*sizes) : std::nullopt;
}

std::string shape_text(const Shape& shape) {
  if (shape.empty()) return "scalar";
  std::string text;
  for (const Dim& dim : shape) {
    if (!text.empty()) text += "×";
    if (dim.is_number()) {
      Piece(dim.size).append_to(text);
    } else if (parse_integer(dim.symbol)) {
      text += cat("\"", dim.symbol, "\"");  // A symbol, although it reads like a size.
    } else {
      text += dim.symbol.empty() ? "?" : dim.symbol;
    }
  }
  return text;
}

}  // namespace netloupe
