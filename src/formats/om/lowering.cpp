#include "formats/om/lowering.h"

#include "formats/om/nodes.h"

namespace netloupe::om {
namespace {

const Value* operand_at(const Graph& graph, const Node& node, int64_t position) {
  const std::vector<ValueId> operands = node.operands();
  if (position < 0 || position >= std::ssize(operands)) return nullptr;
  const ValueId id = operands[static_cast<size_t>(position)];
  return id == kNone ? nullptr : &graph.values[id];
}

// The positions of the data, the weights and any bias.
Ints convolution_operands(const Node& node) {
  if (node.type != "ConvTranspose") {
    const Ints listed = node.schema->parameters["inputs"].as_ints();
    return listed.size() >= 2 ? listed : Ints{0, 1, 2};
  }
  Ints positions;
  for (const char* name : {"x", "filter", "bias"}) {
    int64_t position = 0;
    for (const Port& port : node.inputs) {
      if (port.name == name) break;
      ++position;
    }
    positions.push_back(position);
  }
  return positions;
}

void lower_convolution(const Graph& graph, const Node& node, Attributes& parameters) {
  const Ints positions = convolution_operands(node);
  set(parameters, "inputs", positions);
  const Value* data = operand_at(graph, node, positions[0]);
  const Value* weights = operand_at(graph, node, positions[1]);
  if (data && data->layout == "NHWC") set(parameters, "layout", "NHWC");
  if (!weights || !weights->shape || weights->layout.size() != weights->shape->size()) return;

  // N counts the outputs of a plain convolution, and C those of a transposed one. The tools
  // disagree on which of the two counts a depthwise one's.
  std::string layout = weights->layout;
  const size_t filters = layout.find('N');
  const size_t channels = layout.find('C');
  if (filters == std::string::npos || channels == std::string::npos) return;
  const bool is_swapped = node.schema->parameters["transposed"].as_int() == 1 ||
                          (node.type.contains("Depthwise") && (*weights->shape)[filters].size == 1);
  layout[filters] = is_swapped ? 'I' : 'O';
  layout[channels] = is_swapped ? 'O' : 'I';
  set(parameters, "weight_layout", layout);
}

// HiAI stores a MatMul's weights as a fully connected layer's: outputs, inputs, 1, 1.
bool has_layer_weights(const Graph& graph, const Node& node) {
  const Value* weights = operand_at(graph, node, 1);
  return node.type == "MatMul" && weights && weights->constant && weights->shape &&
         weights->shape->size() == 4;
}

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (!node.schema || node.schema->domain == "pico") return;
  // What its other parts do to the shape is not recorded.
  if (is_fused(node)) set(spec.parameters, "outputs", List{"*"});
  if (spec.kind == "convolution") lower_convolution(graph, node, spec.parameters);
  if (has_layer_weights(graph, node)) spec.kind = "dense";
}

}  // namespace netloupe::om
