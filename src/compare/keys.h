// The hashes by which the layers of two graphs are grouped, from the loosest to the strictest.
#pragma once

#include <vector>

#include "compare/layers.h"

namespace netloupe::compare {

struct LayerKeys {
  Hash operation = 0;   // The same for a convolution and the dense layer that it became.
  Hash signature = 0;   // With the size of a linear layer's weights.
  Hash constants = 0;   // The numbers in its small constants.
  Hash name = 0;        // Of its result; 0 if that has none.
  Hash downstream = 0;  // The signatures of all that depends on it.
  Hash identity = 0;    // All of it but names, and its place in the whole graph.
};

// Weights' sizes are left out if the other model doesn't have them.
std::vector<LayerKeys> keys_of(const LayerGraph& graph, bool with_weight_sizes);
bool has_weight_sizes(const LayerGraph& graph);

Hash operation_key(const LayerGraph& graph, const Layer& layer);
bool is_commutative(const Layer& layer);

}  // namespace netloupe::compare
