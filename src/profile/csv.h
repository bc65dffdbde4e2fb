// Comma-separated values, as spreadsheets save them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace netloupe::profile {

using Row = std::vector<std::string>;

struct Csv {
  char separator = ',';
  std::vector<Row> rows;  // Their cells are trimmed, and blank rows are left out.
};

// Cells may be apart by commas, semicolons, tabs or bars.
Csv read_csv(std::string_view text);

// A number and what follows it: "1.5 ms", "12%".
struct Quantity {
  double number;
  std::string_view unit;
};

// Reads numbers as one file writes them: "1,234.5", or "1.234,5" and "1 234,5".
class NumberFormat {
 public:
  explicit NumberFormat(const Csv& csv);

  // Nothing if the cell is no number. Fails if it could be either of two.
  std::optional<Quantity> read(std::string_view cell) const;

 private:
  std::optional<char> decimal_mark_;
};

bool starts_like_number(std::string_view cell);

}  // namespace netloupe::profile
