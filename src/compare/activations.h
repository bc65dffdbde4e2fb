// Compares what two layers apply to their results.
#pragma once

#include <string>

#include "compare/changes.h"

namespace netloupe::compare {

void compare_activations(const LayerPair& pair, Changes& changes);

// "relu6", "leaky relu(0.1)", "none"
std::string activations_text(const Layer& layer);

// The layer's result as it is kept: behind a quantising node, if one follows.
const Value& typed_result(const LayerGraph& graph, const Layer& layer);

}  // namespace netloupe::compare
