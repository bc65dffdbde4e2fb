// Matches tensors without the help of a graph, where at least one model is a file of weights.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "analysis/weight_file.h"
#include "compare/rows.h"

namespace netloupe::compare {

using LayerGraphs = std::vector<std::unique_ptr<LayerGraph>>;

// Returns false if the models are unrelated.
bool add_tensor_rows(const std::array<LayerGraphs, 2>& graphs, std::vector<Row>& rows);

}  // namespace netloupe::compare
