// Reads graphs and functions, and the graphs nested in their nodes.
#pragma once

#include <string>
#include <vector>

#include "formats/onnx/opsets.h"
#include "formats/onnx/tensors.h"

namespace netloupe::onnx {

// What all the graphs of a model share.
struct Context {
  ModelBuilder& model;
  TensorFinder tensors;
  bool has_functions = false;
  NameIndex functions;                    // From function_key() to the function's graph.
  std::vector<GraphId> enclosing_graphs;  // By graph; kNone or missing where there is none.
};

std::string function_key(const std::string& domain, const std::string& name,
                         const std::string& overload);

// Adds a function's graph with only its inputs and outputs, so that any node can call it.
void declare_function(const proto::Message& message, Context& context);

class GraphReader {
 public:
  GraphReader(Context& context, Opsets& opsets, GraphBuilder& graph, uint32_t depth = 0)
      : context_(context), model_(context.model), opsets_(opsets), graph_(graph), depth_(depth) {}

  void read_graph(const proto::Message& message);
  void read_function(const proto::Message& message);
  // Reads a graph that may use this one's values, and appends those that it does.
  GraphId read_subgraph(const proto::Message& message, const std::string& role,
                        std::vector<ValueId>& captures);

 private:
  void read_node(const proto::Message& message);
  void read_node_attribute(const proto::Message& message, Node& node,
                           std::vector<ValueId>& captures);
  bool fold_constant(const Node& node);
  void add_node(Node node, const std::string& overload, std::vector<ValueId> captures);
  void add_initializer(NamedTensor initializer);
  void read_declaration(const proto::Field& field);

  Context& context_;
  ModelBuilder& model_;
  Opsets& opsets_;
  GraphBuilder& graph_;
  uint32_t depth_;
  // Of the node being read. They are members so that their memory is reused.
  std::vector<ValueId> inputs_;
  std::vector<ValueId> outputs_;
  bool has_reference_ = false;
};

}  // namespace netloupe::onnx
