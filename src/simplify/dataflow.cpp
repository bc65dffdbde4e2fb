#include "simplify/dataflow.h"

#include <array>

#include "analysis/infer.h"
#include "analysis/order.h"
#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe::simplify {
namespace {

using ops::Op;

// A table of floats that is larger than this is learnt, and no part of shape arithmetic.
constexpr uint64_t kMostFloatsInShapeArithmetic = 64;

bool changes_only_encoding(const ops::CanonicalOp& op) {
  return op.family() == Op::kIdentity || op.family() == Op::kConvert;
}

// A cast from floats to integers, or to truth values, computes something.
bool keeps_meaning(const Value& from, const Value& to) {
  if (from.type == ElementType::kUnknown || to.type == ElementType::kUnknown) return true;
  if (from.quantization || to.quantization || from.type == to.type) return true;
  return (is_float(from.type) && is_float(to.type)) ||
         (is_integer(from.type) && is_integer(to.type));
}

}  // namespace

uint64_t elements_of(const Value& value) {
  return value.shape ? element_count(*value.shape).value_or(0) : 0;
}

struct Dataflow::InputCounts {
  uint32_t constants = 0;
  uint32_t shapes = 0;
  uint32_t data = 0;
  ValueId last_data = kNone;
  ValueId largest_constant = kNone;  // A stored one.
};

Dataflow::Dataflow(const Model& model, GraphId graph)
    : graph_(model.graphs[graph]),
      ops_(canonical_ops(model, graph)),
      order_(topological_order(graph_, /*with_control_edges=*/true)),
      nodes_(graph_.nodes.size()),
      values_(graph_.values.size()) {
  for (ValueId id = 0; id < values_.size(); ++id) {
    const Value& value = graph_.values[id];
    values_[id] = {.is_computed = value.producer == kNone, .source = id, .typed = id, .stored = id};
    if (value.constant && value.producer == kNone) values_[id].kind = NodeKind::kConstant;
  }
  for (const ValueId output : graph_.outputs) values_[output].is_graph_output = true;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = graph_.nodes[id];
    nodes_[id].pinned |=
        graph_.order_only || !node.subgraphs.empty() || !node.control_inputs.empty();
    for (const NodeId earlier : node.control_inputs) nodes_[earlier].pinned = true;
    // A value that several nodes write has no single source to look through to.
    for_each_value(node.outputs, [&](ValueId result) {
      const NodeId first_writer = graph_.values[result].producer;
      if (first_writer != id) nodes_[id].pinned = nodes_[first_writer].pinned = true;
    });
  }

  for (const NodeId id : order_) {
    const InputCounts inputs = count_inputs(graph_.nodes[id]);
    nodes_[id].variable_inputs = inputs.data + inputs.shapes;
    nodes_[id].kind = classify(id, inputs);
    for_each_value(graph_.nodes[id].outputs,
                   [&](ValueId result) { describe_result(id, inputs, result); });
  }
  find_users();
}

Dataflow::InputCounts Dataflow::count_inputs(const Node& node) const {
  InputCounts counts;
  uint64_t most_elements = 0;
  for_each_value(node.inputs, [&](ValueId input) {
    if (is_data(input)) {
      ++counts.data;
      counts.last_data = input;
    } else if (!is_constant(input)) {
      ++counts.shapes;
    } else {
      const uint64_t elements = elements_of(graph_.values[stored(input)]);
      if (counts.constants++ == 0 || elements > most_elements) {
        counts.largest_constant = stored(input);
        most_elements = elements;
      }
    }
  });
  return counts;
}

bool Dataflow::passes_through(NodeId node, ValueId input) const {
  const ops::CanonicalOp& canonical = op(node);
  if (!changes_only_encoding(canonical) || !graph_.nodes[node].activations.empty()) return false;
  if (!values_[input].is_computed) return false;

  bool passes = true;
  bool is_first = true;
  for_each_value(graph_.nodes[node].outputs, [&](ValueId id) {
    const Value& result = graph_.values[id];
    // Each result of a fan-out is the input. Other nodes may add a mask or a scale, if unused.
    if (is_first || canonical.op == Op::kIdentity) {
      passes &= canonical.family() == Op::kConvert || keeps_meaning(graph_.values[input], result);
    } else {
      passes &= result.consumers.empty() && !is_graph_output(id);
    }
    is_first = false;
  });
  return passes && !is_first;
}

NodeKind Dataflow::classify(NodeId node, const InputCounts& inputs) const {
  if (nodes_[node].pinned) return NodeKind::kLayer;

  // Plumbing joins a layer, so it needs one before it or after it.
  bool is_used = false;
  bool is_output = false;
  bool is_stored = false;
  for_each_value(graph_.nodes[node].outputs, [&](ValueId result) {
    is_used |= !graph_.values[result].consumers.empty();
    is_output |= is_graph_output(result);
    is_stored |= graph_.values[result].constant;
  });
  const bool can_join_user = is_used && !is_output;

  if (inputs.data == 1 && inputs.shapes == 0 && passes_through(node, inputs.last_data)) {
    const bool can_join = can_join_user || source_layer(inputs.last_data) != kNone;
    return can_join ? NodeKind::kPassThrough : NodeKind::kLayer;
  }
  const Op operation = op(node).op;
  if (!can_join_user || varies_by_run(operation)) return NodeKind::kLayer;
  if (operation == Op::kShape && inputs.data > 0) return NodeKind::kShape;
  if (inputs.data > 0) return NodeKind::kLayer;
  if (inputs.shapes == 0) {
    const bool is_constant = inputs.constants > 0 || is_stored || operation == Op::kConstant;
    return is_constant ? NodeKind::kConstant : NodeKind::kLayer;
  }
  if (inputs.largest_constant == kNone) return NodeKind::kShape;
  const Value& table = graph_.values[inputs.largest_constant];
  const bool is_learnt = (is_float(table.type) || table.quantization) &&
                         elements_of(table) > kMostFloatsInShapeArithmetic;
  return is_learnt ? NodeKind::kLayer : NodeKind::kShape;
}

void Dataflow::describe_result(NodeId node, const InputCounts& inputs, ValueId result) {
  if (nodes_[node].first_result == kNone) nodes_[node].first_result = result;
  ValueFacts& facts = values_[result];
  facts.is_computed = true;
  const ops::CanonicalOp& canonical = op(node);

  if (kind(node) == NodeKind::kPassThrough) {
    const ValueId input = inputs.last_data;
    facts.source = source(input);
    const bool undoes_quantizing = canonical.op == Op::kDequantize && source(input) != input;
    if (undoes_quantizing || (canonical.op == Op::kIdentity && typed(input) != input)) {
      facts.typed = typed(input);
    }
    return;
  }
  facts.kind = kind(node);
  if (kind(node) != NodeKind::kConstant || inputs.constants == 0) return;
  if (graph_.values[result].tensor) return;

  const ValueId operand = canonical.operand(size_t{0});
  const bool moves_numbers = changes_only_encoding(canonical) || ops::is_reshape(canonical.op) ||
                             canonical.op == Op::kTranspose;
  if (moves_numbers && operand != kNone) {
    facts.stored = stored(operand);
    facts.keeps_numbers = keeps_stored_numbers(operand);
  } else {
    facts.stored = inputs.largest_constant;
    facts.keeps_numbers = false;
  }
}

void Dataflow::find_users() {
  for (ValueId id = 0; id < values_.size(); ++id) {
    const NodeId layer = source_layer(id);
    if (layer == kNone) continue;
    NodeFacts& facts = nodes_[layer];
    facts.has_other_users |= is_graph_output(id);
    for (const NodeId user : graph_.values[id].consumers) {
      if (kind(user) != NodeKind::kLayer) continue;
      if (facts.first_user == kNone) facts.first_user = user;
      facts.has_other_users |= user != facts.first_user || source(id) != facts.first_result;
    }
  }
}

NodeId Dataflow::source_layer(ValueId value) const {
  return is_data(value) ? graph_.values[source(value)].producer : kNone;
}

NodeId Dataflow::sole_user(NodeId layer) const {
  return nodes_[layer].has_other_users ? kNone : nodes_[layer].first_user;
}

std::optional<double> Dataflow::scalar(ValueId value) const {
  if (!is_constant(value) || !keeps_stored_numbers(value)) return std::nullopt;
  return read_single_real(graph_.values[stored(value)]);
}

}  // namespace netloupe::simplify
