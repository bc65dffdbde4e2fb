// Tells a graph's layers from its plumbing, and looks through the plumbing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/model.h"
#include "ops/canonical_op.h"

namespace netloupe::simplify {

enum class NodeKind : uint8_t {
  kLayer,
  kPassThrough,  // Hands on its one input, perhaps in another precision: identity, quantise, cast.
  kConstant,     // Computes from constants alone.
  kShape,        // Computes from shapes and constants alone.
};

class Dataflow {
 public:
  // The model's shapes must have been inferred.
  Dataflow(const Model& model, GraphId graph);

  const Graph& graph() const { return graph_; }
  const ops::CanonicalOp& op(NodeId node) const { return ops_[node]; }
  // Topological. Nodes in or behind a cycle come last.
  const std::vector<NodeId>& order() const { return order_; }
  NodeKind kind(NodeId node) const { return nodes_[node].kind; }
  // Whether it may join other layers in a box: it has no subgraph and no control edge, and no other
  // node writes its results.
  bool can_merge(NodeId node) const { return !nodes_[node].pinned; }
  // How many of its inputs are not constant.
  uint32_t variable_inputs(NodeId node) const { return nodes_[node].variable_inputs; }
  ValueId first_result(NodeId node) const { return nodes_[node].first_result; }

  bool is_constant(ValueId value) const { return values_[value].kind == NodeKind::kConstant; }
  bool is_data(ValueId value) const { return values_[value].kind == NodeKind::kLayer; }
  bool is_graph_output(ValueId value) const { return values_[value].is_graph_output; }
  // The value behind any pass-through nodes.
  ValueId source(ValueId value) const { return values_[value].source; }
  // The layer that computes the data; kNone for a graph's input, a constant or a shape.
  NodeId source_layer(ValueId value) const;
  // The only layer that uses the layer's result; kNone if there are several or it is an output.
  NodeId sole_user(NodeId layer) const;
  NodeId first_user(NodeId layer) const { return nodes_[layer].first_user; }
  // Whether a layer uses its result, or that is an output of the graph.
  bool is_used(NodeId layer) const {
    return first_user(layer) != kNone || nodes_[layer].has_other_users;
  }
  // Behind a quantising and a dequantising node, the quantised value. Else the value itself.
  ValueId typed(ValueId value) const { return values_[value].typed; }

  // The stored constant that a constant comes from: the largest, if from several.
  ValueId stored(ValueId constant) const { return values_[constant].stored; }
  // Whether it has the stored constant's numbers, though perhaps in another type or order.
  bool keeps_stored_numbers(ValueId constant) const { return values_[constant].keeps_numbers; }
  // The real number in a constant of one element.
  std::optional<double> scalar(ValueId value) const;

 private:
  struct NodeFacts {
    NodeKind kind = NodeKind::kLayer;
    bool pinned = false;
    bool has_other_users = false;
    NodeId first_user = kNone;
    ValueId first_result = kNone;
    uint32_t variable_inputs = 0;
  };

  struct ValueFacts {
    NodeKind kind = NodeKind::kLayer;  // Never kPassThrough.
    bool is_graph_output = false;
    bool is_computed = false;  // Its producer, if it has one, has been classified.
    bool keeps_numbers = true;
    ValueId source = kNone;
    ValueId typed = kNone;
    ValueId stored = kNone;
  };

  struct InputCounts;

  InputCounts count_inputs(const Node& node) const;
  bool passes_through(NodeId node, ValueId input) const;
  NodeKind classify(NodeId node, const InputCounts& inputs) const;
  void describe_result(NodeId node, const InputCounts& inputs, ValueId result);
  void find_users();

  const Graph& graph_;
  std::span<const ops::CanonicalOp> ops_;
  std::vector<NodeId> order_;
  std::vector<NodeFacts> nodes_;
  std::vector<ValueFacts> values_;
};

// Calls visit(value) for each value at the ports, implicit ones too.
void for_each_value(const std::vector<Port>& ports, const auto& visit) {
  for (const Port& port : ports) {
    for (const ValueId value : port.values) visit(value);
  }
}

// 0 if the shape is not fully known.
uint64_t elements_of(const Value& value);

}  // namespace netloupe::simplify
