#include "formats/openvino/decompression.h"

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace netloupe::openvino {
namespace {

constexpr std::string_view kChainMark = "decompression step";

// Each port of these operators holds one value.
bool has_ports(const Node& node, size_t inputs) {
  return node.inputs.size() == inputs && node.outputs.size() == 1;
}

// A Convert to a wider float changes no number of the types that weights are compressed to.
bool widens(const Node& node, const Graph& graph) {
  if (node.type != "Convert" || !has_ports(node, 1)) return false;
  const Value& source = graph.values[node.operands()[0]];
  const ElementType target = graph.values[node.results()[0]].type;
  return source.tensor && is_float(target) &&
         (bit_width(source.type) < bit_width(target) || source.tensor->decoder);
}

// How much of the weights each number of a broadcast operand serves; nothing if it doesn't fit.
std::optional<Ints> block_of(const Ints& operand, const Ints& weights) {
  if (operand.size() > weights.size()) return std::nullopt;
  Ints block = weights;
  for (size_t axis = 0; axis < operand.size(); ++axis) {
    int64_t& size = block[block.size() - operand.size() + axis];
    if (operand[axis] != 1 && operand[axis] != size) return std::nullopt;
    if (operand[axis] != 1) size = 1;
  }
  return block;
}

class Chains {
 public:
  explicit Chains(Graph& graph)
      : graph_(graph), producers_(graph.values.size()), consumers_(graph.values.size()) {
    for (Node& node : graph.nodes) {
      for (const ValueId id : node.results()) producers_[id] = &node;
      for (const ValueId id : node.operands()) consumers_[id].push_back(&node);
    }
  }

  void follow(const Node& convert) {
    if (!widens(convert, graph_)) return;
    const ValueId stored = convert.operands()[0];
    Value& weights = graph_.values[stored];
    // Float16 is the whole of a chain: a Multiply after it is the model's own.
    if (bit_width(weights.type) > 8 && !weights.tensor->decoder) return;
    Node* subtract = only_consumer(convert, "Subtract");
    Node* multiply = only_consumer(subtract ? *subtract : convert, "Multiply");
    if (!multiply || consumers_[stored].size() != 1) return;

    BlockScales scales{.scale = constant_operand(*multiply)};
    if (!scales.scale) return;
    const std::optional<Ints> block = block_of(scales.scale->dims, weights.tensor->dims);
    if (!block) return;
    scales.block = *block;
    if (subtract) {
      scales.zero_point = constant_operand(*subtract);
      if (!scales.zero_point) return;
      const std::optional<Ints> own = block_of(scales.zero_point->dims, weights.tensor->dims);
      if (own != block && own != weights.tensor->dims) return;
      add(subtract->attributes, kChainMark, "zero point", Role::kDetail);
    }
    add(multiply->attributes, kChainMark, "scale", Role::kDetail);
    weights.quantization = std::make_shared<const Quantization>(Quantization{
        .scheme = cat("blocks of ", shape_text(shape_of(*block))), .blocks = std::move(scales)});
  }

 private:
  // The one node that takes the result, if it is of this type and takes it as its first operand.
  Node* only_consumer(const Node& node, std::string_view type) const {
    const ValueId result = node.results()[0];
    if (consumers_[result].size() != 1) return nullptr;
    Node* consumer = consumers_[result][0];
    const bool fits = consumer->type == type && has_ports(*consumer, 2);
    return fits && consumer->operands()[0] == result ? consumer : nullptr;
  }

  // The second operand, which may be compressed too.
  TensorPtr constant_operand(const Node& node) const {
    const ValueId id = node.operands()[1];
    const Node* producer = producers_[id];
    return graph_.values[producer && widens(*producer, graph_) ? producer->operands()[0] : id]
        .tensor;
  }

  Graph& graph_;
  std::vector<Node*> producers_;
  std::vector<std::vector<Node*>> consumers_;
};

}  // namespace

void attach_scales(Graph& graph) {
  Chains chains(graph);
  for (const Node& node : graph.nodes) chains.follow(node);
}

bool applies_scales(const Node& node) { return !find(node.attributes, kChainMark).is_null(); }

}  // namespace netloupe::openvino
