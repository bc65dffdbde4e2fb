#include "profile/csv.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/error.h"
#include "io/limits.h"

namespace netloupe::profile {
namespace {

constexpr Limit kColumns{1024, "columns in a table"};
constexpr size_t kSampleBytes = 1 << 16;

std::vector<Row> read_rows(std::string_view text, char separator, size_t most_columns) {
  std::vector<Row> rows;
  Row row;
  std::string cell;
  bool is_quoted = false;
  for (size_t index = 0; index <= text.size(); ++index) {
    const bool is_end = index == text.size();
    const char letter = is_end ? '\n' : text[index];
    if (letter == '"' && is_quoted && text.substr(index + 1).starts_with('"')) {
      cell += text[++index];
    } else if (letter == '"' && (is_quoted || trim(cell).empty())) {
      is_quoted = !is_quoted;
    } else if ((is_quoted && !is_end) ||
               (letter != separator && letter != '\n' && letter != '\r')) {
      cell += letter;
    } else {
      if (row.size() < most_columns) row.emplace_back(trim(cell));
      cell.clear();
      if (letter == separator) continue;
      while (!row.empty() && row.back().empty()) row.pop_back();
      if (!row.empty()) rows.push_back(std::move(row));
      limits::kNodes.check(rows.size());
      row.clear();
    }
  }
  return rows;
}

// The one that divides the most rows. Commas come last, since they are also found in numbers.
char likeliest_separator(std::string_view text) {
  char best = ',';
  ptrdiff_t most = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    const std::vector<Row> rows = read_rows(text.substr(0, kSampleBytes), separator, 64);
    const ptrdiff_t divided =
        std::ranges::count_if(rows, [](const Row& row) { return row.size() > 1; });
    if (divided > most + most / 2) {
      best = separator;
      most = divided;
    }
  }
  return best;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

struct Digits {
  std::string text;  // With its sign, marks and exponent, but without spaces.
  std::string_view unit;
};

Digits digits_of(std::string_view cell) {
  Digits digits;
  if (cell.starts_with("−")) {
    digits.text = "-";
    cell.remove_prefix(std::string_view("−").size());
  }
  while (!cell.empty()) {
    std::string_view rest = cell;
    const char32_t letter = take_character(rest);
    const bool precedes_digit = !rest.empty() && is_digit(rest.front());
    const bool is_exponent = (letter == 'e' || letter == 'E') && starts_like_number(rest);
    if (letter < 128 && (is_exponent || std::string_view("0123456789.,+-").contains(cell[0]))) {
      if (letter != '+') digits.text += cell.front();
    } else if (!precedes_digit || !std::u32string_view(U" '’\u202F\u2009").contains(letter)) {
      break;
    }
    cell = rest;
  }
  digits.unit = trim(cell);
  return digits;
}

// What the number shows its decimal mark to be. "1,234" and "1.234" show nothing.
std::optional<char> evident_mark(std::string_view number) {
  const size_t first = number.find_first_of(".,");
  const size_t last = number.find_last_of(".,");
  if (first == std::string_view::npos) return std::nullopt;
  if (number[first] != number[last]) return number[last];
  if (first != last) return number[first] == '.' ? ',' : '.';
  const std::string_view whole = number.substr(0, first).substr(number.starts_with('-') ? 1 : 0);
  const bool could_be_thousands =
      number.size() - first == 4 && !whole.empty() && whole.size() <= 3 && whole[0] != '0';
  return could_be_thousands ? std::nullopt : std::optional(number[first]);
}

bool is_unit(std::string_view text) {
  return text.size() <= 8 && std::ranges::none_of(text, is_digit);
}

}  // namespace

Csv read_csv(std::string_view text) {
  Csv csv{.separator = likeliest_separator(text)};
  csv.rows = read_rows(text, csv.separator, kColumns.most + 1);
  for (const Row& row : csv.rows) kColumns.check(row.size());
  return csv;
}

bool starts_like_number(std::string_view cell) {
  if (cell.starts_with("−")) cell.remove_prefix(std::string_view("−").size());
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.starts_with('.') || cell.starts_with(',')) cell.remove_prefix(1);
  return !cell.empty() && is_digit(cell.front());
}

// The numbers that leave no doubt vote.
NumberFormat::NumberFormat(const Csv& csv) {
  int64_t points_over_commas = 0;
  for (const Row& row : csv.rows) {
    for (const std::string& cell : row) {
      const Digits digits = starts_like_number(cell) ? digits_of(cell) : Digits();
      const std::optional<char> mark = evident_mark(digits.text);
      if (mark && is_unit(digits.unit)) points_over_commas += *mark == '.' ? 1 : -1;
    }
  }
  if (points_over_commas < 0) decimal_mark_ = ',';
  if (points_over_commas > 0 || (points_over_commas == 0 && csv.separator == ',')) {
    decimal_mark_ = '.';
  }
}

std::optional<Quantity> NumberFormat::read(std::string_view cell) const {
  if (!starts_like_number(cell)) return std::nullopt;
  const Digits digits = digits_of(cell);
  if (!is_unit(digits.unit)) return std::nullopt;
  const std::optional<char> own_mark = evident_mark(digits.text);
  if (!own_mark && !decimal_mark_ && digits.text.contains(',')) {
    fail("the comma in ", in_quotes(cell), " may mark decimals or thousands. Save the numbers ",
         "with a decimal point, and without separators");
  }
  const bool has_decimal_comma = own_mark.value_or(decimal_mark_.value_or('.')) == ',';
  const std::string plain = has_decimal_comma ? replaced(replaced(digits.text, ".", ""), ",", ".")
                                              : replaced(digits.text, ",", "");
  const std::optional<double> number = parse_real(plain);
  if (!number || !std::isfinite(*number)) return std::nullopt;
  return Quantity{*number, digits.unit};
}

}  // namespace netloupe::profile
