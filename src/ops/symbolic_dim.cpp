#include "ops/symbolic_dim.h"

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace netloupe::ops {
namespace {

constexpr size_t kLongestName = 80;

}  // namespace

SymbolicDim operator*(const SymbolicDim& left, const SymbolicDim& right) {
  if (left.factor == 0 || right.factor == 0) return 0;
  if (!left.is_symbolic() && !right.is_symbolic()) return left.factor * right.factor;
  SymbolicDim result = left.factor * right.factor;
  if (result.is_unknown()) return result;
  result.symbols = left.symbols;
  for (uint16_t symbol : right.symbols) {
    if (symbol == 0) break;
    for (uint16_t& place : result.symbols) {
      if (symbol > place) std::swap(symbol, place);
    }
    if (symbol != 0) return {};
  }
  return result;
}

SymbolicDim exact_quotient(const SymbolicDim& dividend, const SymbolicDim& divisor) {
  if (divisor.factor == 0) return {};
  SymbolicDim result = dividend.factor / divisor.factor;
  size_t cancelled = 0;
  size_t kept = 0;
  for (const uint16_t symbol : dividend.symbols) {
    if (symbol == divisor.symbols[cancelled]) {
      ++cancelled;
    } else {
      result.symbols[kept++] = symbol;
    }
  }
  const bool all_cancelled = cancelled == divisor.symbols.size() || divisor.symbols[cancelled] == 0;
  return all_cancelled && result.is_whole() ? result : SymbolicDim();
}

SymbolicDim floor_quotient(const SymbolicDim& dividend, const SymbolicDim& divisor) {
  if (dividend.is_number() && divisor.is_number() && divisor != 0) {
    return std::floor(dividend.factor / divisor.factor);
  }
  return exact_quotient(dividend, divisor);
}

SymbolicDim product(std::span<const SymbolicDim> dims) {
  SymbolicDim result = 1;
  for (const SymbolicDim& dim : dims) result = result * dim;
  return result;
}

void append(SymbolicDims& dims, std::span<const SymbolicDim> more) {
  dims.reserve(dims.size() + more.size());
  for (const SymbolicDim& dim : more) dims.push_back(dim);
}

std::optional<Ints> integers_of(std::span<const SymbolicDim> dims) {
  Ints numbers;
  for (const SymbolicDim& dim : dims) {
    if (!(std::abs(dim.number()) < 0x1p53)) return std::nullopt;
    numbers.push_back(static_cast<int64_t>(dim.factor));
  }
  return numbers;
}

bool is_placeholder(std::string_view symbol) {
  return symbol.empty() || symbol == "?" || symbol == "None";
}

SymbolicDim Symbols::nameless() {
  if (symbols_.size() > UINT16_MAX) return {};
  SymbolicDim symbol = 1;
  symbol.symbols[0] = static_cast<uint16_t>(symbols_.size());
  symbols_.push_back({"", symbol});
  return symbol;
}

SymbolicDim Symbols::named(const std::string& name) {
  if (is_placeholder(name) || name.size() > kLongestName) return {};
  if (const uint32_t index = by_name_.find(name); index != kNone) return symbols_[index].value;
  const SymbolicDim symbol = nameless();
  if (symbol.is_symbolic()) {
    symbols_.back().name = name;
    by_name_.assign(name, symbol.symbols[0]);
  }
  return symbol;
}

void Symbols::bind(const std::string& name, const SymbolicDim& size) {
  named(name);
  const uint32_t index = by_name_.find(name);
  if (index == kNone) return;
  // Two different sizes show that the name was no promise.
  SymbolicDim& value = symbols_[index].value;
  value = value.is_symbolic() || value == size ? size : SymbolicDim();
}

SymbolicDim Symbols::sum(const SymbolicDim& left, const SymbolicDim& right) {
  if (left == 0) return right;
  if (right == 0) return left;
  if (left.symbols == right.symbols) {
    SymbolicDim result = left.factor + right.factor;
    if (result.is_number() && result != 0) result.symbols = left.symbols;
    return result;
  }
  if (left.factor < 0 || right.factor < 0 || !left.is_whole() || !right.is_whole()) return {};
  const std::string first = text(left);
  const std::string second = text(right);
  if (first.empty() || second.empty()) return {};
  const SymbolicDim sum =
      named(left.is_number() ? cat(second, "+", first) : cat(first, "+", second));
  assume(sum, assumed(left) + assumed(right));
  return sum;
}

void Symbols::assume(const SymbolicDim& symbol, double size) {
  if (symbol.factor != 1 || !symbol.is_symbolic() || symbol.symbols[1] != 0) return;
  double& assumed = symbols_[symbol.symbols[0]].assumed;
  if (std::isnan(assumed)) assumed = size;
}

double Symbols::assumed(const SymbolicDim& dim) const {
  double size = dim.factor;
  for (const uint16_t symbol : dim.symbols) {
    if (symbol != 0) size *= symbols_[symbol].assumed;
  }
  return size;
}

bool Symbols::is_named(const SymbolicDim& dim) const {
  if (dim.is_number()) return true;
  return !dim.is_unknown() && std::ranges::none_of(dim.symbols, [&](uint16_t symbol) {
    return symbol != 0 && symbols_[symbol].name.empty();
  });
}

SymbolicDim Symbols::from_dim(const Dim& dim) {
  return dim.is_number() ? SymbolicDim(static_cast<double>(dim.size)) : named(dim.symbol);
}

Dim Symbols::to_dim(const SymbolicDim& dim) const {
  if (!dim.is_number()) return {.symbol = text(dim)};
  return {.size = dim.factor < 0x1p63 ? static_cast<int64_t>(dim.factor) : -1};
}

std::string Symbols::text(const SymbolicDim& dim) const {
  if (!is_named(dim) || std::abs(dim.factor) >= 0x1p63) return "";
  std::string text;
  if (dim.factor != 1 || dim.is_number()) text = cat(static_cast<int64_t>(dim.factor));
  const bool is_product = !text.empty() || dim.symbols[1] != 0;
  for (size_t place = dim.symbols.size(); place-- > 0;) {
    if (dim.symbols[place] == 0) continue;
    const std::string& name = symbols_[dim.symbols[place]].name;
    if (!text.empty()) text += "*";
    text += is_product && (name.find_first_of("+-/") != name.npos || parse_integer(name))
                ? cat("(", name, ")")
                : name;
  }
  return text.size() <= kLongestName ? text : "";
}

}  // namespace netloupe::ops
