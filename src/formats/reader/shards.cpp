#include "formats/reader/shards.h"

#include "io/text.h"

namespace netloupe {

std::vector<std::string> shard_names(std::string_view name) {
  constexpr int64_t kMostShards = 10'000;
  const size_t middle = lowercase(name).rfind("-of-");
  if (middle == std::string::npos || middle == 0) return {};
  const size_t start = name.rfind('-', middle - 1) + 1;
  const std::string_view number_text = name.substr(start, middle - start);
  const std::string_view rest = name.substr(middle + 4);

  const int64_t number = parse_integer(number_text).value_or(0);
  const int64_t count = parse_integer(rest.substr(0, rest.find('.'))).value_or(0);
  if (number < 1 || number > count || count > kMostShards) return {};

  std::vector<std::string> names;
  for (int64_t shard = 1; shard <= count; ++shard) {
    std::string digits = cat(shard);
    if (digits.size() < number_text.size())
      digits.insert(0, number_text.size() - digits.size(), '0');
    names.push_back(cat(name.substr(0, start), digits, name.substr(middle)));
  }
  return names;
}

}  // namespace netloupe
