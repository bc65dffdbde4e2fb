#include "io/natural_order.h"

#include <algorithm>
#include <cctype>
#include <compare>
#include <tuple>

namespace netloupe {
namespace {

// Takes a run of digits, without its leading zeros, or else one character.
std::string_view take_token(std::string_view& text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  std::string_view token = text.substr(0, std::max<size_t>(digits, 1));
  text.remove_prefix(token.size());
  while (token.size() > 1 && token.front() == '0') token.remove_prefix(1);
  return token;
}

}  // namespace

bool precedes_naturally(std::string_view left, std::string_view right) {
  const auto key = [](std::string_view token) {
    const bool is_number = token[0] >= '0' && token[0] <= '9';
    const int letter = is_number ? '0' : std::tolower(static_cast<unsigned char>(token[0]));
    return std::tuple(letter, token.size(), is_number ? token : "");
  };
  std::string_view left_rest = left;
  std::string_view right_rest = right;
  while (!left_rest.empty() && !right_rest.empty()) {
    const auto order = key(take_token(left_rest)) <=> key(take_token(right_rest));
    if (std::is_neq(order)) return std::is_lt(order);
  }
  return left_rest.empty() == right_rest.empty() ? left < right : left_rest.empty();
}

}  // namespace netloupe
