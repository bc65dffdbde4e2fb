// Finds the entries of a JSON table without parsing them, so that a model pays only for those that
// it uses.
#pragma once

#include <string_view>
#include <vector>

namespace netloupe {

struct IndexedEntry {
  std::string_view name;
  std::string_view number;  // Its digits; empty if it has none.
  std::string_view json;
};

// For the built-in tables, which the tests parse whole. Each entry is one line that starts with its
// name and then its number, if it has one: {"name":"Pad","number":3,…}. Names must have no escapes.
std::vector<IndexedEntry> index_table(std::string_view json);

}  // namespace netloupe
