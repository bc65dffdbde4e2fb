#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace netloupe {

using Ints = std::vector<int64_t>;
using Floats = std::vector<double>;

// A number, a symbol such as "batch", or neither.
struct Dim {
  int64_t size = -1;
  std::string symbol;

  bool is_number() const { return size >= 0; }
  bool is_unknown() const { return size < 0 && symbol.empty(); }
  bool operator==(const Dim&) const = default;
};

// Outermost first; empty for a scalar.
using Shape = std::vector<Dim>;

// Negative sizes become unknown. Fails past the limit on rank.
Shape shape_of(const Ints& sizes);
// The sizes, if all are numbers.
std::optional<Ints> sizes_of(const Shape& shape);
// The product of the sizes; nothing if one is negative, or if it is past the limit on elements.
std::optional<uint64_t> element_count(const Ints& sizes);
std::optional<uint64_t> element_count(const Shape& shape);
// "1×height×?×3"; "scalar" for rank 0.
std::string shape_text(const Shape& shape);

}  // namespace netloupe
