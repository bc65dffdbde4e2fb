#include "formats/ncnn/inputs.h"

#include <algorithm>

#include "formats/ncnn/arrays.h"
#include "formats/ncnn/layer.h"

namespace netloupe::ncnn {
namespace {

bool keeps_channels(const Node& node) {
  const std::vector<std::string_view> types = words("Split Scale BatchNorm Bias Clip Noop Power");
  const bool has_scalar = node.type == "BinaryOp" && integer(node, "with_scalar") != 0;
  return has_scalar || std::ranges::find(types, node.type) != types.end();
}

// For each value, the first node that takes it as its data, directly or through layers that keep
// its channels.
std::vector<const Node*> first_users(const Graph& graph) {
  std::vector<const Node*> users(graph.values.size());
  for (size_t index = graph.nodes.size(); index-- > 0;) {
    const Node& node = graph.nodes[index];
    if (node.inputs.empty() || node.inputs.front().values.empty()) continue;
    const Node*& user = users[node.inputs.front().values.front()];
    if (!keeps_channels(node)) {
      user = &node;
      continue;
    }
    for (const ValueId output : node.results()) {
      if (users[output] && (!user || input_channels(*user) == 0)) user = users[output];
    }
  }
  return users;
}

void fit_to_convolution(Value& input, const Node& convolution, ModelBuilder& model) {
  const int64_t channels = input_channels(convolution);
  if (channels == 0) return;
  const Operator& schema = *convolution.schema;
  const std::string_view layout =
      schema.attribute("kernel_d") ? "CDHW" : (schema.attribute("kernel_h") ? "CHW" : "CW");
  if (input.shape && input.shape->size() != layout.size()) return;
  input.layout = layout;

  if (input.shape && input.shape->front().size == channels) return;
  // Converters of 2017 wrote c, h, w under the ids of w, h, c.
  if (input.shape && input.shape->back().size == channels) {
    add(input.properties, "stored shape", shape_text(*input.shape));
    std::ranges::reverse(*input.shape);
  } else if (input.shape && input.shape->front().is_number()) {
    model.warn(cat("Input ", in_quotes(input.name), " is declared with ", input.shape->front().size,
                   " channels, but the layer ", in_quotes(convolution.name), " takes ", channels,
                   "."));
    return;
  }
  if (!input.shape) input.shape = Shape(layout.size());
  input.shape->front().size = channels;
  input.inferred = true;
}

}  // namespace

void describe_inputs(Graph& graph, ModelBuilder& model) {
  const std::vector<const Node*> users = first_users(graph);
  for (const ValueId id : graph.inputs) {
    Value& input = graph.values[id];
    const Node* user = users[id];
    input.type = user && user->type == "Embed" ? ElementType::kInt32 : ElementType::kFloat32;
    if (user) fit_to_convolution(input, *user, model);
  }
}

}  // namespace netloupe::ncnn
