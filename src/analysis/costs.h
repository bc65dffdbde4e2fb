// What each node costs. docs/analysis.md says what is counted.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/model.h"

namespace netloupe {

// Nothing means unknown, and 0 means none. Counts saturate rather than overflow.
struct Cost {
  std::optional<uint64_t> parameters, weight_bytes, macs, output_bytes;
};

// By graph, then by node, from the shapes that the model has now. A weight that is shared, also
// across graphs, counts once, at its first user.
std::vector<std::vector<Cost>> node_costs(const Model& model);

}  // namespace netloupe
