#include "registry/table_index.h"

#include "io/text.h"

namespace netloupe {
namespace {

// Where the string that opens at `start` has its closing quote.
size_t end_of_string(std::string_view json, size_t start) {
  size_t at = start + 1;
  while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return at;
}

// The string or number after a key's closing quote; empty if that string was no key.
std::string_view value_after(std::string_view json, size_t key_end) {
  const size_t colon = json.find_first_not_of(' ', key_end + 1);
  if (json[colon] != ':') return "";
  const size_t start = json.find_first_not_of(' ', colon + 1);
  if (json[start] == '"') return json.substr(start + 1, end_of_string(json, start) - start - 1);
  return trim(json.substr(start, json.find_first_of(",}", start) - start));
}

}  // namespace

std::vector<IndexedEntry> index_table(std::string_view json) {
  std::vector<IndexedEntry> entries;
  size_t start = 0;
  size_t depth = 0;
  for (size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '{' && depth++ == 0) {
      start = at;
      entries.emplace_back();
    } else if (json[at] == '}' && --depth == 0) {
      entries.back().json = json.substr(start, at + 1 - start);
    } else if (json[at] == '"') {
      const size_t first = at + 1;
      at = end_of_string(json, at);
      const std::string_view key = json.substr(first, at - first);
      if (depth != 1 || (key != "name" && key != "number")) continue;
      const std::string_view value = value_after(json, at);
      if (!value.empty()) (key == "name" ? entries.back().name : entries.back().number) = value;
    }
  }
  return entries;
}

}  // namespace netloupe
