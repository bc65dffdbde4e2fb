// What the model itself calls a group.
#pragma once

#include "view/groups/sequence.h"

namespace netloupe::view {

// The last step of a scope below `prefix`, with the one before where that is a bare number.
std::string scope_title(std::string_view scope, std::string_view prefix);

// For each of some sibling runs, the numbered name that its nodes and weights mention and the
// others' hardly do, such as "layers.11"; empty if there is none.
std::vector<std::string> numbered_titles(const Graph& graph, const Sequence& sequence,
                                         const Runs& siblings);

// The start of a step's name, or else of a weight's, up to its first number: "model.layers.11".
// Empty if there is none.
std::string_view first_numbered_scope(const Graph& graph, const Step& step);

// A title without its number: "layers" for "layers.11". Empty if it has no number.
std::string_view stem_of(std::string_view title);

}  // namespace netloupe::view
