#include "formats/rknn/lower.h"

#include "io/text.h"

namespace netloupe::rknn {
namespace {

// Empty where they aren't all known.
Ints operand_sizes(const Graph& graph, const Node& node, size_t position) {
  const std::vector<ValueId> operands = node.operands();
  if (position >= operands.size() || operands[position] == kNone) return {};
  const std::optional<Shape>& shape = graph.values[operands[position]].shape;
  return shape ? sizes_of(*shape).value_or(Ints()) : Ints();
}

// Both toolkits keep a depthwise filter as [1, C, H, W], and some files store no group count.
void lower_convolution(const Graph& graph, const Node& node, OpSpec& spec) {
  const Ints filter = operand_sizes(graph, node, 1);
  const Ints bias = operand_sizes(graph, node, 2);
  if (filter.size() != 4 || filter[0] != 1 || node.type.starts_with("ConvTranspose")) return;
  if (node.attribute("group").as_int() > 1 || node.attribute("multiplier").as_int() > 0 ||
      element_count(bias) > 1U) {
    set(spec.parameters, "weight_layout", "IOHW");
    set(spec.parameters, "groups", "#0[1]");
  }
}

// Toolkit 1 lists sizes and counts axes from the innermost. An entry's "innermost_first" gives the
// attribute for each parameter that has to be turned round.
void turn_round(const Node& node, OpSpec& spec) {
  for (const Attribute& parameter : node.schema->entry["innermost_first"].fields()) {
    const Ints numbers = node.attribute(parameter.value.as_text()).as_ints();
    if (numbers.empty()) spec.kind.clear();
    List sources;
    for (size_t index = numbers.size(); index-- > 0;) {
      if (parameter.name == "order") {
        sources.emplace_back(-1 - numbers[index]);
      } else if (parameter.name == "shape" && numbers[index] == 0) {
        sources.emplace_back(cat("#0[-", index + 1, "]"));
      } else {
        sources.emplace_back(numbers[index]);
      }
    }
    set(spec.parameters, parameter.name, std::move(sources));
  }
}

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (!node.schema) return;
  turn_round(node, spec);
  if (spec.kind == "convolution") lower_convolution(graph, node, spec);
}

}  // namespace netloupe::rknn
