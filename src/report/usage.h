// How to feed a model and read its results, from what its file states.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"
#include "seam/record.h"

namespace netloupe::api {

struct UsageFact {
  std::string_view name;
  std::optional<std::string> text;  // Nothing where the file doesn't state it.
  NETLOUPE_RECORD(UsageFact, name, text)
};

struct Usage {
  std::vector<UsageFact> facts;
  std::vector<std::string> labels;        // Of an output's classes, by index.
  std::vector<std::string_view> covered;  // The value's properties that the facts repeat.
  NETLOUPE_RECORD(Usage, facts, labels, covered)
};

}  // namespace netloupe::api

namespace netloupe {

// The graph that a program calls. The first may be only the inside of a compiler's wrapper.
GraphId entry_graph(const Model& model);

// One for each of the graph's inputs, then for each of its outputs.
std::vector<api::Usage> usage_of(const Model& model, GraphId graph);

// Indented lines.
std::string usage_text(const api::Usage& usage);

}  // namespace netloupe
