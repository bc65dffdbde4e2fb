// From a file of any format to a Model.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/reader/format.h"

namespace netloupe {

// In the order in which they are tried.
std::span<const Format* const> formats();

// Null if no reader knows the file.
const Format* recognize(const Range& file);

// Parsed on first use.
const OperatorTable& built_in_operators(const Format& format);

// An operator table of the user's own, which overlays the built-in one.
struct UserTable {
  std::string name;
  std::string json;
};

// An Error's message starts with the file's name.
Model read_model(const std::string& name, const Range& file, const Folder& folder,
                 const std::vector<UserTable>& user_tables = {});

// Empty if the vendor has no page for the node's operator.
std::string documentation_url(const Model& model, const Node& node);

}  // namespace netloupe
