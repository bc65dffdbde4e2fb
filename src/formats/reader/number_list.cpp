#include "formats/reader/number_list.h"

#include <optional>

#include "io/text.h"

namespace netloupe {

Datum parse_number_list(std::span<const std::string_view> items) {
  Ints integers;
  Floats reals;
  for (const std::string_view item : items) {
    const std::optional<double> real = parse_real(trim(item));
    if (!real) return {};
    reals.push_back(*real);
    if (const std::optional<int64_t> whole = parse_integer(trim(item))) integers.push_back(*whole);
  }
  if (integers.size() < reals.size()) return reals;
  return integers;
}

}  // namespace netloupe
