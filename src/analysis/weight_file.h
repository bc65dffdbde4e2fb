// Models that hold tensors and no graph, such as safetensors and GGUF files.
#pragma once

#include <optional>
#include <vector>

#include "model/model.h"

namespace netloupe {

bool is_weight_file(const Model& model);

struct TensorSize {
  // Both are zero for a tensor that is an earlier one under another name, as tied weights are.
  std::optional<uint64_t> parameters;
  std::optional<uint64_t> bytes;
  ValueId same_as = kNone;
};

// By value.
std::vector<TensorSize> tensor_sizes(const Graph& graph);

}  // namespace netloupe
