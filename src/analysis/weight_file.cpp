#include "analysis/weight_file.h"

#include <algorithm>

#include "io/text.h"
#include "model/builder.h"

namespace netloupe {

bool is_weight_file(const Model& model) {
  const Graph& graph = model.graphs.front();
  return model.graphs.size() == 1 && graph.nodes.empty() && !graph.values.empty() &&
         std::ranges::all_of(graph.values, &Value::constant);
}

std::vector<TensorSize> tensor_sizes(const Graph& graph) {
  std::vector<TensorSize> sizes(graph.values.size());
  NameIndex places;
  for (ValueId id = 0; id < sizes.size(); ++id) {
    const Tensor* tensor = graph.values[id].tensor.get();
    if (!tensor) continue;
    sizes[id] = {element_count(tensor->dims), tensor->stored_bytes()};
    const Range& bytes = tensor->bytes;
    if (bytes.empty()) continue;
    const auto source = reinterpret_cast<uintptr_t>(bytes.source());
    const ValueId first =
        places.insert(cat(source, " ", bytes.file_offset(), " ", bytes.size()), id);
    if (first != id) sizes[id] = {0, 0, first};
  }
  return sizes;
}

}  // namespace netloupe
