#include "registry/table_index.h"

#include <algorithm>

#include "io/error.h"

namespace netloupe {
namespace {

constexpr std::string_view kBeforeName = R"({"name":")";
constexpr std::string_view kBeforeNumber = R"(","number":)";

IndexedEntry index_entry(std::string_view line) {
  if (line.ends_with(',')) line.remove_suffix(1);
  if (!line.starts_with(kBeforeName) || !line.ends_with('}')) {
    fail("a built-in table needs each entry on one line, with its name first: ", in_quotes(line));
  }
  IndexedEntry entry{.json = line};
  line.remove_prefix(kBeforeName.size());
  entry.name = line.substr(0, line.find('"'));
  line.remove_prefix(entry.name.size());
  if (line.starts_with(kBeforeNumber)) {
    line.remove_prefix(kBeforeNumber.size());
    entry.number = line.substr(0, line.find_first_of(",}"));
  }
  return entry;
}

}  // namespace

std::vector<IndexedEntry> index_table(std::string_view json) {
  std::vector<IndexedEntry> entries;
  while (!json.empty()) {
    const size_t end = std::min(json.find('\n'), json.size() - 1) + 1;
    const std::string_view line = trim(json.substr(0, end));
    json.remove_prefix(end);
    // The rest are the brackets around the entries.
    if (line.size() > 2) entries.push_back(index_entry(line));
  }
  return entries;
}

}  // namespace netloupe
