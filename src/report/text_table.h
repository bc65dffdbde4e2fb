#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace netloupe {

// Columns for a terminal. Cells are made printable, and a column that is empty throughout is left
// out.
class TextTable {
 public:
  // A letter per column: "l" aligns left, and "r" right.
  explicit TextTable(std::string_view alignment) : alignment_(alignment) {}

  // Cells fill the table row by row.
  TextTable& cell(std::string_view text);
  std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::string> cells_;
};

}  // namespace netloupe
