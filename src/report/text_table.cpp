#include "report/text_table.h"

#include <algorithm>

#include "io/text.h"

namespace netloupe {
namespace {

// A longer cell pushes its own row out, not the whole column.
constexpr size_t kWidestColumn = 56;

// CJK characters and emoji take two cells.
size_t terminal_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    const bool is_wide = (character >= 0x2E80 && character < 0xFF61) || character >= 0x1F300;
    width += is_wide ? 2 : 1;
  }
  return width;
}

}  // namespace

TextTable& TextTable::cell(std::string_view text) {
  cells_.push_back(printable(text));
  return *this;
}

std::string TextTable::text() const {
  const size_t columns = alignment_.size();
  std::vector<size_t> widths(columns);
  for (size_t index = 0; index < cells_.size(); ++index) {
    size_t& width = widths[index % columns];
    width = std::max(width, std::min(kWidestColumn, terminal_width(cells_[index])));
  }

  std::string text;
  for (size_t index = 0; index < cells_.size(); ++index) {
    const size_t column = index % columns;
    const std::string& content = cells_[index];
    if (widths[column] > 0) {
      const std::string padding(widths[column] - std::min(widths[column], terminal_width(content)),
                                ' ');
      text += alignment_[column] == 'r' ? cat("  ", padding, content) : cat("  ", content, padding);
    }
    if (column + 1 < columns) continue;
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace netloupe
