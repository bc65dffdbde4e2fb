#include "search/pattern.h"

#include <regex>

namespace netloupe::search {

Pattern compile_pattern(std::string_view source) {
  try {
    const std::regex expression(source.begin(), source.end(),
                                std::regex::ECMAScript | std::regex::icase | std::regex::multiline);
    return [expression](std::string_view text) {
      return std::regex_search(text.begin(), text.end(), expression);
    };
  } catch (const std::regex_error&) {
    return nullptr;
  }
}

}  // namespace netloupe::search
