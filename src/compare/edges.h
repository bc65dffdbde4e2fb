// Compares how data reaches two matched layers: from where, and through which reshapes.
#pragma once

#include <vector>

#include "compare/changes.h"

namespace netloupe::compare {

// An input of each layer, from layers that are matched with each other.
struct EdgePair {
  std::array<const LayerInput*, 2> inputs{};
  std::array<std::vector<NodeId>, 2> paths;  // As LayerGraph::layout_path() gives them.
};

// Adds to `changes` if an input comes from elsewhere, or arrives in another place.
std::vector<EdgePair> pair_edges(const LayerPair& pair, const Matching& matching, Changes& changes);

// Whether the two paths certainly leave the same elements in different orders.
bool reorders_differently(const LayerPair& pair, const EdgePair& edges);

}  // namespace netloupe::compare
