#include "formats/executorch/lower.h"

#include <algorithm>

#include "formats/aten/lower.h"

namespace netloupe::executorch {
namespace {

void lower_conversion(const Graph& graph, const Node& node, OpSpec& spec) {
  if (node.operands()[0] == kNone) return;
  const Value& from = graph.values[node.operands()[0]];
  const Value& to = graph.values[node.results()[0]];
  if (is_float(from.type)) {
    spec.kind = is_float(to.type) ? "cast" : "quantize";
  } else if (is_float(to.type)) {
    spec.kind = "dequantize";
  }
  set(spec.parameters, "type", type_name(to.type));
}

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (node.device == "CPU") {
    aten::lower(graph, node, spec);
  } else if (node.type == "XNNConvert" && !node.inputs.empty() && !node.outputs.empty()) {
    lower_conversion(graph, node, spec);
  } else if (node.type == "XNNStaticReshape") {
    Ints shape = node.attribute("new_shape").as_ints();
    std::ranges::replace(shape, 0, -1);  // A size that follows from the others.
    set(spec.parameters, "shape", shape);
  } else if (node.type == "XNNConvTranspose2d" && node.attribute("groups").as_int() != 1) {
    spec.kind = "other";  // Its filter has all output channels, but one group's input channels.
  }
}

}  // namespace netloupe::executorch
