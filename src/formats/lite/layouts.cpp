#include "formats/lite/layouts.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ops/op.h"

namespace netloupe::lite {
namespace {

Value* value_at(Graph& graph, const std::vector<Port>& ports, int64_t position) {
  if (position < 0 || std::cmp_greater_equal(position, ports.size())) return nullptr;
  const Port& port = ports[static_cast<size_t>(position)];
  return port.values.empty() ? nullptr : &graph.values[port.values.front()];
}

void mark(Value* value, std::string_view layout) {
  if (!value || !value->layout.empty() || !value->shape) return;
  if (value->shape->size() == layout.size()) value->layout = layout;
}

void mark_fixed_layouts(Graph& graph, const Node& node) {
  const Datum& parameters = node.schema->parameters;
  const std::string_view layout = parameters["layout"].as_text();
  if (layout.empty()) return;
  Ints operands = parameters["inputs"].as_ints();
  if (operands.size() < 2) operands = {0, 1};
  mark(value_at(graph, node.inputs, operands[0]), layout);
  mark(value_at(graph, node.inputs, operands[1]), parameters["weight_layout"].as_text());
  mark(value_at(graph, node.outputs, 0), layout);
}

// Carries a layout up to the graph's input, past the quantising and scaling that often come first.
void mark_input_like_output(Graph& graph, const Node& node) {
  using enum ops::Op;
  const ops::Op family = family_of(ops::op_named(node.schema->kind));
  if (!std::ranges::contains(std::array{kSame, kIdentity, kConvert, kElementwise, kPad}, family))
    return;
  const Value* output = value_at(graph, node.outputs, 0);
  if (output) mark(value_at(graph, node.inputs, 0), output->layout);
}

}  // namespace

void mark_layouts(Graph& graph) {
  for (size_t index = graph.nodes.size(); index-- > 0;) {
    const Node& node = graph.nodes[index];
    if (!node.schema) continue;
    mark_fixed_layouts(graph, node);
    mark_input_like_output(graph, node);
  }
}

}  // namespace netloupe::lite
