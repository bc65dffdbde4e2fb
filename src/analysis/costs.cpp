#include "analysis/costs.h"

namespace netloupe {

// Not written yet.
std::vector<std::vector<Cost>> node_costs(const Model& model) {
  std::vector<std::vector<Cost>> costs;
  for (const Graph& graph : model.graphs) costs.emplace_back(graph.nodes.size());
  return costs;
}

}  // namespace netloupe
