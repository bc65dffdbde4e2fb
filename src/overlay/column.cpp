#include "overlay/column.h"

#include <array>
#include <cmath>

#include "io/text.h"

namespace netloupe::overlay {
namespace {

Amount sum_of(const Amount& first, const Amount& second) {
  const auto* left = std::get_if<int64_t>(&first.number);
  const auto* right = std::get_if<int64_t>(&second.number);
  if (!left || !right) return as_real(first) + as_real(second);
  int64_t sum = 0;
  if (__builtin_add_overflow(*left, *right, &sum)) return *left < 0 ? INT64_MIN : INT64_MAX;
  return sum;
}

// Three digits, but never an exponent for a large number.
std::string short_real_text(double number) {
  return std::abs(number) >= 999.5 ? rounded_real_text(std::round(number), 15)
                                   : rounded_real_text(number, 3);
}

std::string duration_text(double microseconds) {
  if (microseconds < 999.5) return short_real_text(microseconds) + " µs";
  if (microseconds < 999'500) return short_real_text(microseconds / 1e3) + " ms";
  return short_real_text(microseconds / 1e6) + " s";
}

}  // namespace

double as_real(const Amount& amount) {
  const auto* whole = std::get_if<int64_t>(&amount.number);
  return whole ? static_cast<double>(*whole) : *std::get_if<double>(&amount.number);
}

void Total::add(const Column& column, Cell other) {
  const bool has_category = other.category != kNone;
  const bool outranks = has_category && (cell.category == kNone || other.category > cell.category);
  if (outranks) cell.category = other.category;
  // A note explains its node's category, so it goes with it.
  const bool takes_note =
      outranks ? !other.note.empty() || !column.categories[other.category].label.empty()
               : cell.note.empty() && (!has_category || other.category == cell.category);
  if (takes_note) cell.note = std::move(other.note);

  if (!other.amount) {
    ++unknown;
  } else if (!cell.amount) {
    cell.amount = other.amount;
  } else if (column.aggregate == Aggregate::kSum) {
    cell.amount = sum_of(*cell.amount, *other.amount);
  } else {
    const bool is_less = as_real(*other.amount) < as_real(*cell.amount);
    if (is_less == (column.aggregate == Aggregate::kMinimum)) cell.amount = other.amount;
  }
}

std::string amount_text(const Amount& amount, Unit unit) {
  const double number = as_real(amount);
  if (!std::isfinite(number)) return std::isnan(number) ? "NaN" : number > 0 ? "∞" : "-∞";
  if (number < 0) return short_real_text(number);
  switch (unit) {
    case Unit::kCount: return rounded_count_text(number);
    case Unit::kBytes: return byte_size_text(static_cast<uint64_t>(std::min(number, 1e19)));
    case Unit::kMicroseconds: return duration_text(number);
    default: return short_real_text(number);
  }
}

std::string exact_text(const Amount& amount) {
  const auto* whole = std::get_if<int64_t>(&amount.number);
  if (whole && *whole >= 0) return count_text(static_cast<uint64_t>(*whole));
  return rounded_real_text(as_real(amount), 9);
}

std::string rounded_count_text(double count) {
  static constexpr std::array<const char*, 7> kUnits{"", " K", " M", " G", " T", " P", " E"};
  size_t unit = 0;
  for (; count >= 999.5 && unit + 1 < kUnits.size(); ++unit) count /= 1000;
  if (unit == 0 || count >= 99.95) return cat(std::llround(count), kUnits[unit]);
  const int64_t tenths = std::llround(count * 10);
  return cat(tenths / 10, ".", tenths % 10, kUnits[unit]);
}

}  // namespace netloupe::overlay
