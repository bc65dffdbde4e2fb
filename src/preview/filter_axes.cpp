#include <algorithm>

#include "analysis/infer.h"
#include "ops/resolved.h"
#include "preview/tensor_image.h"

namespace netloupe::preview {
namespace {

std::optional<FilterAxes> axes_at_convolution(const Model& model, GraphId graph_id, ValueId value) {
  constexpr size_t kLongestChain = 6;
  const Graph& graph = model.graphs[graph_id];
  for (size_t step = 0; step < kLongestChain; ++step) {
    if (value == kNone || graph.values[value].consumers.empty()) break;
    const NodeId user = graph.values[value].consumers.front();
    const ops::CanonicalOp& op = canonical_ops(model, graph_id)[user];
    if (op.op == ops::Op::kConvolution && op.operand(ops::OperandRole::kWeight) == value) {
      const std::optional<ops::WeightAxes> axes = ops::weight_axes(graph, op);
      if (!axes || axes->spatial.size() != 2) break;
      return FilterAxes{axes->outputs, axes->inputs, axes->spatial[0], axes->spatial[1]};
    }
    const bool converts = op.family() == ops::Op::kConvert ||
                          (op.family() == ops::Op::kIdentity && op.op != ops::Op::kChangeLayout);
    const std::vector<ValueId> results = graph.nodes[user].results();
    value = converts && op.operand(0) == value && !results.empty() ? results.front() : kNone;
  }
  return std::nullopt;
}

}  // namespace

std::optional<FilterAxes> filter_axes(const Model& model, GraphId graph, ValueId value) {
  constexpr uint64_t kMostElements = 1 << 17;
  const TensorPtr& tensor = model.graphs[graph].values[value].tensor;
  if (!tensor || tensor->dims.size() != 4) return std::nullopt;
  const Ints& dims = tensor->dims;
  const std::optional<FilterAxes> axes = axes_at_convolution(model, graph, value);
  if (!axes || element_count(dims) > kMostElements) return std::nullopt;
  if (std::max({axes->outputs, axes->inputs, axes->height, axes->width}) >= 4) return std::nullopt;
  const bool has_colors = dims[axes->inputs] == 1 || dims[axes->inputs] == 3;
  return has_colors && dims[axes->height] > 1 && dims[axes->width] > 1 ? axes : std::nullopt;
}

}  // namespace netloupe::preview
