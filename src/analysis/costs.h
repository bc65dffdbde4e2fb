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

// By graph, then by node, from the last infer_shapes(), which must have run. A weight that is
// shared, also across graphs, counts once, at its first user.
std::vector<std::vector<Cost>> node_costs(const Model& model);

// Whether the model leaves its batch open, so that costs and sizes in bytes are for one image.
bool costs_are_per_image(const Model& model);

// The bytes that a value's elements take; nothing if its type or a size is unknown.
std::optional<uint64_t> value_bytes(const Model& model, GraphId graph, ValueId value);

}  // namespace netloupe
