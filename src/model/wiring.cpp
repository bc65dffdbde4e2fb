#include "model/wiring.h"

#include <algorithm>

#include "io/error.h"
#include "io/limits.h"

namespace netloupe {
namespace {

Value& checked_value(Graph& graph, ValueId id) {
  return graph.values[checked_index(id, graph.values.size(), "a tensor index", "tensors")];
}

void wire_node(Graph& graph, NodeId id, size_t graph_count) {
  const Node& node = graph.nodes[id];
  for (const Port& port : node.inputs) {
    for (const ValueId input : port.values) {
      std::vector<NodeId>& consumers = checked_value(graph, input).consumers;
      if (consumers.empty() || consumers.back() != id) consumers.push_back(id);
    }
  }
  for (const Port& port : node.outputs) {
    for (const ValueId output : port.values) {
      Value& value = checked_value(graph, output);
      if (value.producer == kNone) value.producer = id;
    }
  }
  for (const NodeId control : node.control_inputs) {
    checked_index(control, graph.nodes.size(), "a control input", "nodes");
  }
  for (const SubgraphLink& link : node.subgraphs) {
    checked_index(link.graph, graph_count, link.role, "graphs");
  }
}

void wire_graph(Graph& graph, size_t graph_count) {
  for (const ValueId input : graph.inputs) checked_value(graph, input);
  for (const ValueId output : graph.outputs) checked_value(graph, output);
  for (const Value& value : graph.values) {
    if (value.shape) limits::kRank.check(value.shape->size());
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    within([&] { wire_node(graph, id, graph_count); }, "node ", id);
  }
}

void check_signature(Model& model, const Signature& signature) {
  checked_index(signature.graph, model.graphs.size(), "a signature's graph", "graphs");
  for (const auto* ports : {&signature.inputs, &signature.outputs}) {
    for (const Port& port : *ports) {
      for (const ValueId id : port.values) checked_value(model.graphs[signature.graph], id);
    }
  }
}

}  // namespace

void wire(Model& model) {
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    within([&] { wire_graph(model.graphs[id], model.graphs.size()); }, "graph ", id);
  }
  for (const Signature& signature : model.signatures) check_signature(model, signature);
}

void move_graph_to_front(Model& model, GraphId graph) {
  if (graph == 0) return;
  for (GraphId id = graph; id > 0; --id) std::swap(model.graphs[id], model.graphs[id - 1]);
  const auto renumber = [graph](GraphId& id) {
    if (id <= graph) id = id == graph ? 0 : id + 1;
  };
  for (Graph& each : model.graphs) {
    for (Node& node : each.nodes) {
      for (SubgraphLink& link : node.subgraphs) renumber(link.graph);
    }
  }
  for (Signature& signature : model.signatures) renumber(signature.graph);
}

}  // namespace netloupe
