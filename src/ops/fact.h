// What is known about one value.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/model.h"
#include "ops/symbolic_dim.h"

namespace netloupe::ops {

// The longest list that is read or computed: enough for two pads on each axis at the highest rank.
inline constexpr size_t kMostElements = 128;

class Fact {
 public:
  Fact();
  // What the value says now. It must outlive the fact.
  Fact(const Value& value, Symbols& symbols);
  Fact(const Fact& other);
  Fact(Fact&& other) noexcept;
  Fact& operator=(const Fact& other);
  Fact& operator=(Fact&& other) noexcept;
  ~Fact();

  // Whether it is small enough to be a shape, a scale or the like.
  bool is_small() const;
  // Whether elements() is worth asking. Reads nothing.
  bool may_have_elements() const { return elements_ || (unread_ && is_small()); }
  // In row-major order, or null. A constant's are read when first asked for.
  const SymbolicDims* elements() const;
  // Call it once type and shape are set. Elements that don't fit them are dropped.
  void set_elements(SymbolicDims elements);
  void forget_elements();

  // Keeps only what holds of the other too, and tells whether anything but elements was lost.
  bool widen(const Fact& other);

  ElementType type = ElementType::kUnknown;
  std::optional<SymbolicDims> shape;
  bool is_constant = false;

 private:
  mutable const TensorPtr* unread_ = nullptr;
  mutable std::optional<SymbolicDims> elements_;
};

using Facts = std::vector<Fact>;

// Whether there are so few elements, and sizes so small, that loops over them are cheap.
bool is_small(const SymbolicDims& shape);
SymbolicDims dims_of(std::span<const double> numbers);

}  // namespace netloupe::ops
