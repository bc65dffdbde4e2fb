#include "ops/fact.h"

#include <utility>

#include "tensor/reader.h"

namespace netloupe::ops {
namespace {

// Longer lists of real numbers are weights, which inference has no cause to read.
constexpr double kMostReals = 8;
constexpr size_t kHighestRank = 8;

// The dim as the type would hold it; unknown where that would wrap or round in other ways.
SymbolicDim held_as(ElementType type, SymbolicDim dim) {
  if (type == ElementType::kBool)
    return dim.is_number() ? SymbolicDim(dim.factor != 0) : SymbolicDim();
  if (dim.is_symbolic()) return dim.is_whole() && bit_width(type) >= 32 ? dim : SymbolicDim();
  const double size = std::abs(dim.factor);
  if (type == ElementType::kFloat64) return dim;
  if (type == ElementType::kFloat32)
    return size < 1e38 ? static_cast<float>(dim.factor) : SymbolicDim();
  if (type == ElementType::kFloat16) return dim.is_whole() && size <= 2048 ? dim : SymbolicDim();
  if (!is_integer(type)) return {};

  const double whole = std::trunc(dim.factor);
  const double range = std::ldexp(1, static_cast<int>(bit_width(type)));
  const double lowest = is_signed_integer(type) ? -range / 2 : 0;
  return whole >= lowest && whole <= lowest + range - 1 ? whole : SymbolicDim();
}

}  // namespace

Fact::Fact() = default;
Fact::Fact(const Fact& other) = default;
Fact::Fact(Fact&& other) noexcept = default;
Fact& Fact::operator=(const Fact& other) = default;
Fact& Fact::operator=(Fact&& other) noexcept = default;
Fact::~Fact() = default;

Fact::Fact(const Value& value, Symbols& symbols) : type(value.type), is_constant(value.constant) {
  const bool is_quantized = value.quantization && !value.quantization->scale.empty();
  if (value.constant && value.tensor && !is_quantized) unread_ = &value.tensor;
  if (!value.shape) return;
  shape.emplace().reserve(value.shape->size());
  for (const Dim& dim : *value.shape) shape->push_back(symbols.from_dim(dim));
}

bool Fact::is_small() const {
  return shape && ops::is_small(*shape) &&
         (!is_float(type) || product(*shape).factor <= kMostReals);
}

const SymbolicDims* Fact::elements() const {
  if (unread_ && is_small()) {
    const std::optional<Floats> numbers = read_floats(*unread_, kMostElements);
    if (numbers && product(*shape) == static_cast<double>(numbers->size())) {
      elements_ = dims_of(*numbers);
    }
    unread_ = nullptr;
  }
  return elements_ ? &*elements_ : nullptr;
}

void Fact::set_elements(SymbolicDims elements) {
  forget_elements();
  if (!is_small() || product(*shape) != static_cast<double>(elements.size())) return;
  for (SymbolicDim& element : elements) element = held_as(type, element);
  elements_ = std::move(elements);
}

void Fact::forget_elements() {
  unread_ = nullptr;
  elements_.reset();
}

bool Fact::widen(const Fact& other) {
  forget_elements();
  bool lost = false;
  if (type != other.type) lost = std::exchange(type, {}) != ElementType::kUnknown;
  if (!shape) return lost;
  if (!other.shape || other.shape->size() != shape->size()) {
    shape.reset();
    return true;
  }
  for (size_t axis = 0; axis < shape->size(); ++axis) {
    SymbolicDim& size = (*shape)[axis];
    if (size.is_unknown() || size == (*other.shape)[axis]) continue;
    size = {};
    lost = true;
  }
  return lost;
}

bool is_small(const SymbolicDims& shape) {
  double count = 1;
  for (const SymbolicDim& size : shape) {
    if (!(size.number() >= 0) || !size.is_whole()) return false;
    if (size != 0) count *= size.factor;
  }
  return count <= kMostElements && shape.size() <= kHighestRank;
}

SymbolicDims dims_of(std::span<const double> numbers) { return {numbers.begin(), numbers.end()}; }

}  // namespace netloupe::ops
