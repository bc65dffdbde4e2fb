#include "analysis/shapes/fact.h"

#include <utility>

#include "tensor/reader.h"

namespace netloupe::shapes {
namespace {

// Longer lists of real numbers are weights, which inference has no cause to read.
constexpr double kMostReals = 8;
constexpr size_t kHighestRank = 8;

// The term as the type would hold it; unknown where that would wrap or round in other ways.
Term held_as(ElementType type, Term term) {
  if (type == ElementType::kBool) return term.is_number() ? Term(term.factor != 0) : Term();
  if (term.is_symbolic()) return term.is_whole() && bit_width(type) >= 32 ? term : Term();
  const double size = std::abs(term.factor);
  if (type == ElementType::kFloat64) return term;
  if (type == ElementType::kFloat32) return size < 1e38 ? static_cast<float>(term.factor) : Term();
  if (type == ElementType::kFloat16) return term.is_whole() && size <= 2048 ? term : Term();
  if (!is_integer(type)) return {};

  const double whole = std::trunc(term.factor);
  const double range = std::ldexp(1, static_cast<int>(bit_width(type)));
  const double lowest = is_signed_integer(type) ? -range / 2 : 0;
  return whole >= lowest && whole <= lowest + range - 1 ? whole : Term();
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
  for (const Dim& dim : *value.shape) shape->push_back(symbols.term(dim));
}

bool Fact::is_small() const {
  return shape && shapes::is_small(*shape) &&
         (!is_float(type) || product(*shape).factor <= kMostReals);
}

const Terms* Fact::elements() const {
  if (unread_ && is_small()) {
    const std::optional<Floats> numbers = read_floats(*unread_, kMostElements);
    if (numbers && product(*shape) == static_cast<double>(numbers->size())) {
      elements_ = terms_of(*numbers);
    }
    unread_ = nullptr;
  }
  return elements_ ? &*elements_ : nullptr;
}

void Fact::set_elements(Terms elements) {
  forget_elements();
  if (!is_small() || product(*shape) != static_cast<double>(elements.size())) return;
  for (Term& element : elements) element = held_as(type, element);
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
    Term& size = (*shape)[axis];
    if (size.is_unknown() || size == (*other.shape)[axis]) continue;
    size = {};
    lost = true;
  }
  return lost;
}

bool is_small(const Terms& shape) {
  double count = 1;
  for (const Term& size : shape) {
    if (!(size.number() >= 0) || !size.is_whole()) return false;
    if (size != 0) count *= size.factor;
  }
  return count <= kMostElements && shape.size() <= kHighestRank;
}

Terms terms_of(std::span<const double> numbers) { return {numbers.begin(), numbers.end()}; }

}  // namespace netloupe::shapes
