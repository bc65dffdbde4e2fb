// What a group holds, in a few words.
#pragma once

#include "view/groups/sequence.h"

namespace netloupe::view {

// "Attention + MLP", "Embedding", "3 Conv + MaxPool".
std::string contents_text(const Model& model, GraphId graph, const Sequence& sequence,
                          const Run& run);

}  // namespace netloupe::view
