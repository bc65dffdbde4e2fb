// The numbers that inference works with: sizes, and the elements of small tensors.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/builder.h"
#include "model/shape.h"

namespace netloupe::ops {

// A factor times a few symbols: 3, batch, 64*batch*length. The factor is a double, so that nothing
// overflows and NaN can stand for unknown. Symbols stand for sizes, so they are never negative.
struct SymbolicDim {
  SymbolicDim() = default;
  SymbolicDim(double number) : factor(number) {}

  bool is_unknown() const { return std::isnan(factor); }
  bool is_symbolic() const { return symbols[0] != 0; }
  bool is_number() const { return !is_unknown() && !is_symbolic(); }
  bool is_whole() const { return factor == std::floor(factor); }
  // NaN unless it is a number.
  double number() const { return is_symbolic() ? NAN : factor; }
  // Unknown ones equal nothing.
  bool operator==(const SymbolicDim&) const = default;

  double factor = NAN;
  std::array<uint16_t, 4> symbols{};  // In descending order, and 0 where there is none.
};

using SymbolicDims = std::vector<SymbolicDim>;

SymbolicDim operator*(const SymbolicDim& left, const SymbolicDim& right);
// Unknown unless the division leaves nothing over.
SymbolicDim exact_quotient(const SymbolicDim& dividend, const SymbolicDim& divisor);
SymbolicDim floor_quotient(const SymbolicDim& dividend, const SymbolicDim& divisor);
SymbolicDim product(std::span<const SymbolicDim> dims);
void append(SymbolicDims& dims, std::span<const SymbolicDim> more);
// Nothing unless all are numbers that fit.
std::optional<Ints> integers_of(std::span<const SymbolicDim> dims);

// Exporters write "?" and "None" for sizes that have nothing to do with each other.
bool is_placeholder(std::string_view symbol);

class Symbols {
 public:
  // A size that is unknown, but equal to itself: enough to work out a reshape's -1.
  SymbolicDim nameless();
  // A sum that is no multiple of one symbol gets a symbol of its own: "past+length".
  SymbolicDim sum(const SymbolicDim& left, const SymbolicDim& right);
  // From now on, the symbol is read as that size.
  void bind(const std::string& name, const SymbolicDim& size);

  // For costs, which are for one image: a symbol that stays a symbol in shapes counts as that size.
  // The first assumption about a symbol holds.
  void assume(const SymbolicDim& symbol, double size);
  // Its value under those assumptions; NaN if they don't decide it.
  double assumed(const SymbolicDim& dim) const;

  // Whether it is known, and has no nameless symbol.
  bool is_named(const SymbolicDim& dim) const;
  SymbolicDim from_dim(const Dim& dim);
  Dim to_dim(const SymbolicDim& dim) const;

 private:
  struct Symbol {
    std::string name;
    SymbolicDim value;
    double assumed = NAN;
  };

  SymbolicDim named(const std::string& name);
  // Empty if the dim is unknown, or has a nameless symbol.
  std::string text(const SymbolicDim& dim) const;

  std::vector<Symbol> symbols_{1};
  NameIndex by_name_;
};

}  // namespace netloupe::ops
