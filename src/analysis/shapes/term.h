// The numbers that inference works with: sizes, and the elements of small tensors.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/builder.h"
#include "model/shape.h"

namespace netloupe::shapes {

// A factor times a few symbols: 3, batch, 64*batch*length. The factor is a double, so that nothing
// overflows and NaN can stand for unknown. Symbols stand for sizes, so they are never negative.
struct Term {
  Term() = default;
  Term(double number) : factor(number) {}

  bool is_unknown() const { return std::isnan(factor); }
  bool is_symbolic() const { return symbols[0] != 0; }
  bool is_number() const { return !is_unknown() && !is_symbolic(); }
  bool is_whole() const { return factor == std::floor(factor); }
  // NaN unless it is a number.
  double number() const { return is_symbolic() ? NAN : factor; }
  // Unknown terms equal nothing.
  bool operator==(const Term&) const = default;

  double factor = NAN;
  std::array<uint16_t, 4> symbols{};  // In descending order, and 0 where there is none.
};

using Terms = std::vector<Term>;

Term operator*(const Term& left, const Term& right);
// Unknown unless the division leaves nothing over.
Term exact_quotient(const Term& dividend, const Term& divisor);
Term floor_quotient(const Term& dividend, const Term& divisor);
Term product(std::span<const Term> terms);
void append(Terms& terms, std::span<const Term> more);

class Symbols {
 public:
  // A size that is unknown, but equal to itself: enough to work out a reshape's -1.
  Term nameless();
  // A sum that is no multiple of one term gets a symbol of its own: "past+length".
  Term sum(const Term& left, const Term& right);
  // From now on, the symbol is read as that size.
  void bind(const std::string& name, const Term& size);

  // Whether it is known, and has no nameless symbol.
  bool is_named(const Term& term) const;
  Term term(const Dim& dim);
  Dim dim(const Term& term) const;

 private:
  struct Symbol {
    std::string name;
    Term meaning;
  };

  Term named(const std::string& name);
  // Empty if the term is unknown, or has a nameless symbol.
  std::string text(const Term& term) const;

  std::vector<Symbol> symbols_{1};
  NameIndex by_name_;
};

}  // namespace netloupe::shapes
