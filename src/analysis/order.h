#pragma once

#include <vector>

#include "model/model.h"

namespace netloupe {

// Every node once, each after its producers. Those in or behind a cycle come last.
std::vector<NodeId> topological_order(const Graph& graph, bool with_control_edges = false);

// The same, but as near to the file's order as that allows.
std::vector<NodeId> execution_order(const Graph& graph);

}  // namespace netloupe
