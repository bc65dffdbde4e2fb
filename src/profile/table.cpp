#include "profile/table.h"

#include <algorithm>
#include <array>
#include <utility>

#include "io/error.h"
#include "profile/csv.h"

namespace netloupe::profile {
namespace {

using Rows = std::span<const Row>;

std::string_view cell_at(const Row& row, size_t column) {
  return column < row.size() ? std::string_view(row[column]) : "";
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::contains(list, lowercase(word));
}

std::optional<double> microseconds_in(std::string_view unit) {
  if (is_one_of(unit, {"ns", "nsec", "nanoseconds"})) return 1e-3;
  if (is_one_of(unit, {"us", "µs", "μs", "usec", "microseconds"})) return 1;
  if (is_one_of(unit, {"ms", "msec", "millis", "milliseconds"})) return 1e3;
  if (is_one_of(unit, {"s", "sec", "seconds"})) return 1e6;
  return std::nullopt;
}

// "time_us", "Avg (ms)" and "timeMs", but not "GB/s" or "start (ms)".
std::optional<double> time_unit_of(std::string_view head) {
  std::string spaced;
  for (const char letter : replaced(replaced(head, "（", "("), "）", ")")) {
    const bool starts_word = letter >= 'A' && letter <= 'Z' && !spaced.empty() &&
                             spaced.back() >= 'a' && spaced.back() <= 'z';
    if (starts_word) spaced += ' ';
    spaced += letter;
  }
  std::optional<double> unit;
  for (const std::string_view word : split(spaced, " _-()[],.\n")) {
    if (is_one_of(word, {"start", "end", "first", "per", "cumulative"})) return std::nullopt;
    if (!unit) unit = microseconds_in(word);
  }
  return unit;
}

// Row numbers can pass for the names that some exporters give to values, so words count for more.
size_t name_column(Rows rows, const NodeNames& names) {
  std::vector<size_t> scores(1);
  for (const Row& row : rows) {
    scores.resize(std::max(scores.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      if (is_one_of(row[column], {"name", "layer", "node", "fullname"})) ++scores[column];
      if (names.find_any(row[column])) scores[column] += parse_integer(row[column]) ? 2 : 8;
    }
  }
  return static_cast<size_t>(std::ranges::max_element(scores) - scores.begin());
}

bool has_numbers(const Row& row, size_t names) {
  for (size_t column = 0; column < row.size(); ++column) {
    if (column != names && starts_like_number(row[column])) return true;
  }
  return false;
}

// The rows of figures. Titles above them may hold numbers too, so they start at the run of rows
// with numbers that holds the first known name.
Rows figure_rows(Rows rows, size_t column, const NodeNames& names) {
  auto first = std::ranges::find_if(rows, [&](const Row& row) {
    return has_numbers(row, column) && names.find_any(cell_at(row, column));
  });
  if (first == rows.end()) {
    first = std::ranges::find_if(rows, [&](const Row& row) { return has_numbers(row, column); });
  }
  const auto is_figures = [&](const Row& row) {
    return has_numbers(row, column) || names.find_any(cell_at(row, column));
  };
  while (first != rows.begin() && first != rows.end() && is_figures(first[-1])) --first;
  return {first, rows.end()};
}

// The row above the figures, or the two rows if the lower has only units.
Row head_of(Rows above, size_t names) {
  if (above.empty()) return {};
  const Row& last = above.back();
  const bool has_units = std::ranges::any_of(last, [](const std::string& cell) {
    return microseconds_in(replaced(replaced(cell, "(", ""), ")", "")).has_value();
  });
  const bool lacks_names = cell_at(last, names).size() <= 1;
  if (above.size() < 2 || !(has_units || lacks_names) || above[above.size() - 2].size() < 2)
    return last;
  Row head = above[above.size() - 2];
  head.resize(std::max(head.size(), last.size()));
  for (size_t column = 0; column < last.size(); ++column) {
    if (!head[column].contains(last[column]))
      head[column] = trim(cat(head[column], " ", last[column]));
  }
  return head;
}

struct NumberColumn {
  std::vector<std::optional<Quantity>> cells;
  size_t numbers = 0;
  size_t words = 0;
};

NumberColumn read_column(Rows rows, size_t column, const NumberFormat& format) {
  NumberColumn read;
  for (const Row& row : rows) {
    const std::string_view cell = cell_at(row, column);
    read.cells.push_back(format.read(cell));
    if (read.cells.back()) {
      ++read.numbers;
    } else if (!is_one_of(cell, {"", "-", "–", "—", "\\", "n/a", "na", "#n/a", "nan", "null"})) {
      ++read.words;
    }
  }
  return read;
}

// False, changing nothing, unless every number has a unit of time.
bool take_as_times(const NumberColumn& column, std::string_view head, std::vector<Entry>& entries) {
  const auto unit_of = [&, of_head = time_unit_of(head)](const Quantity& cell) {
    return cell.unit.empty() ? of_head : microseconds_in(cell.unit);
  };
  const auto is_time = [&](const auto& cell) { return !cell || unit_of(*cell); };
  if (!std::ranges::all_of(column.cells, is_time)) return false;
  for (size_t row = 0; row < entries.size(); ++row) {
    const std::optional<Quantity>& cell = column.cells[row];
    if (!cell) continue;
    const double time = cell->number * *unit_of(*cell);
    if (!(time >= 0 && time < 1e15))
      fail(in_quotes(entries[row].name), " has the time ", time, " µs");
    entries[row].time_us = time;
  }
  return true;
}

// Totals, remarks and repeated heads.
bool is_aside(const Entry& entry, const NodeNames& names) {
  const auto has_value = [](const std::optional<double>& number) { return number.has_value(); };
  if (!entry.time_us && std::ranges::none_of(entry.numbers, has_value)) return true;
  const std::string_view first_word = split(entry.name, " :").front();
  return !names.find_any(entry.name) &&
         is_one_of(first_word, {"", "total", "totals", "sum", "grand"});
}

}  // namespace

Profile read_table(std::string_view text, const NodeNames& names) {
  constexpr size_t kMostMetrics = 24;
  const Csv csv = read_csv(text);
  const NumberFormat format(csv);
  const size_t named = name_column(csv.rows, names);
  const Rows rows = figure_rows(csv.rows, named, names);
  const Row head = head_of(Rows(csv.rows).first(csv.rows.size() - rows.size()), named);

  Profile profile;
  size_t width = 0;
  for (const Row& row : rows) {
    profile.entries.push_back({.name = std::string(cell_at(row, named))});
    width = std::max(width, row.size());
  }
  bool has_times = false;
  for (size_t column = 0; column < width && profile.metrics.size() < kMostMetrics; ++column) {
    const std::string_view title = cell_at(head, column);
    const bool is_row_number = is_one_of(title, {"id", "index", "#", "no", "no."}) ||
                               (column == 0 && title.empty() && !head.empty());
    if (column == named || is_row_number) continue;
    if (is_one_of(title, {"device", "target", "provider", "backend"})) {
      for (size_t row = 0; row < rows.size(); ++row) {
        profile.entries[row].device = cell_at(rows[row], column);
      }
      continue;
    }
    const NumberColumn read = read_column(rows, column, format);
    if (read.numbers <= read.words) continue;
    if (read.words > 0) {
      profile.notes.push_back(cat("In the column ", in_quotes(title), ", ", count_text(read.words),
                                  " cells that are not numbers are left out."));
    }
    if (!has_times && take_as_times(read, title, profile.entries)) {
      has_times = true;
      continue;
    }
    profile.metrics.push_back({title.empty() ? cat("Column ", column + 1) : std::string(title)});
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::optional<Quantity>& cell = read.cells[row];
      profile.entries[row].numbers.push_back(cell ? std::optional(cell->number) : std::nullopt);
    }
  }
  std::erase_if(profile.entries, [&](const Entry& entry) { return is_aside(entry, names); });
  if (!has_times) {
    profile.notes.emplace_back("No column has a unit of time in its head, as in \"time (ms)\".");
  }
  return profile;
}

}  // namespace netloupe::profile
