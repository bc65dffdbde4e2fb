// What the viewer's panels show, as the JSON that web/src/core/types.ts declares.
#pragma once

#include <string>

#include "analysis/search.h"
#include "analysis/trace.h"
#include "model/model.h"

namespace netloupe::describe {

std::string model(const Model& model, std::string_view file_name, uint64_t file_bytes);
std::string graph(const Model& model, GraphId id);
std::string node(const Model& model, const Graph& graph, NodeId id, std::string_view documentation);
std::string value(const Graph& graph, ValueId id);
std::string matches(const Model& model, const std::vector<Match>& found, size_t offset,
                    size_t limit);
std::string marks(const Marks& marks);

}  // namespace netloupe::describe
