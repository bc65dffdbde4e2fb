#include "analysis/shapes/term.h"

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace netloupe::shapes {
namespace {

constexpr size_t kLongestName = 80;

}  // namespace

Term operator*(const Term& left, const Term& right) {
  if (left == 0 || right == 0) return 0;
  Term result = left.factor * right.factor;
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

Term exact_quotient(const Term& dividend, const Term& divisor) {
  if (divisor.factor == 0) return {};
  Term result = dividend.factor / divisor.factor;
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
  return all_cancelled && result.is_whole() ? result : Term();
}

Term floor_quotient(const Term& dividend, const Term& divisor) {
  if (dividend.is_number() && divisor.is_number() && divisor != 0) {
    return std::floor(dividend.factor / divisor.factor);
  }
  return exact_quotient(dividend, divisor);
}

Term product(std::span<const Term> terms) {
  Term result = 1;
  for (const Term& term : terms) result = result * term;
  return result;
}

void append(Terms& terms, std::span<const Term> more) {
  terms.reserve(terms.size() + more.size());
  for (const Term& term : more) terms.push_back(term);
}

Term Symbols::nameless() {
  if (symbols_.size() > UINT16_MAX) return {};
  Term symbol = 1;
  symbol.symbols[0] = static_cast<uint16_t>(symbols_.size());
  symbols_.push_back({"", symbol});
  return symbol;
}

Term Symbols::named(const std::string& name) {
  // Exporters write "?" and "None" for sizes that have nothing to do with each other.
  if (name.empty() || name == "?" || name == "None" || name.size() > kLongestName) return {};
  if (const uint32_t index = by_name_.find(name); index != kNone) return symbols_[index].meaning;
  const Term symbol = nameless();
  if (symbol.is_symbolic()) {
    symbols_.back().name = name;
    by_name_.assign(name, symbol.symbols[0]);
  }
  return symbol;
}

void Symbols::bind(const std::string& name, const Term& size) {
  named(name);
  const uint32_t index = by_name_.find(name);
  if (index == kNone) return;
  // Two different sizes show that the name was no promise.
  Term& meaning = symbols_[index].meaning;
  meaning = meaning.is_symbolic() || meaning == size ? size : Term();
}

Term Symbols::sum(const Term& left, const Term& right) {
  if (left == 0) return right;
  if (right == 0) return left;
  if (left.symbols == right.symbols) {
    Term result = left.factor + right.factor;
    if (result.is_number() && result != 0) result.symbols = left.symbols;
    return result;
  }
  if (left.factor < 0 || right.factor < 0 || !left.is_whole() || !right.is_whole()) return {};
  const std::string first = text(left);
  const std::string second = text(right);
  if (first.empty() || second.empty()) return {};
  return named(left.is_number() ? cat(second, "+", first) : cat(first, "+", second));
}

bool Symbols::is_named(const Term& term) const {
  return !term.is_unknown() && std::ranges::none_of(term.symbols, [&](uint16_t symbol) {
    return symbol != 0 && symbols_[symbol].name.empty();
  });
}

Term Symbols::term(const Dim& dim) {
  return dim.is_number() ? Term(static_cast<double>(dim.size)) : named(dim.symbol);
}

Dim Symbols::dim(const Term& term) const {
  if (!term.is_number()) return {.symbol = text(term)};
  return {.size = term.factor < 0x1p63 ? static_cast<int64_t>(term.factor) : -1};
}

std::string Symbols::text(const Term& term) const {
  if (!is_named(term) || std::abs(term.factor) >= 0x1p63) return "";
  std::string text;
  if (term.factor != 1 || term.is_number()) text = cat(static_cast<int64_t>(term.factor));
  const bool is_product = !text.empty() || term.symbols[1] != 0;
  for (size_t place = term.symbols.size(); place-- > 0;) {
    if (term.symbols[place] == 0) continue;
    const std::string& name = symbols_[term.symbols[place]].name;
    if (!text.empty()) text += "*";
    text += is_product && name.find_first_of("+-/") != name.npos ? cat("(", name, ")") : name;
  }
  return text.size() <= kLongestName ? text : "";
}

}  // namespace netloupe::shapes
