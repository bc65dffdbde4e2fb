// Finding nodes that follow one another, as "Conv > Relu" asks.
#pragma once

#include <span>
#include <vector>

#include "model/model.h"
#include "search/query.h"

namespace netloupe::search {

struct Chains {
  std::vector<NodeId> starts;
  std::vector<NodeId> members;  // The nodes at any step, the first included.
};

// A step's plain words name an operator or a whole node name, and "*" is any node. An activation
// that is fused into a node counts as a step after it. `entries` are those of the graph's nodes.
// Takes time in proportion to the steps times the edges.
Chains find_chains(const Graph& graph, std::span<const Entry> entries,
                   const std::vector<std::vector<Word>>& steps);

}  // namespace netloupe::search
