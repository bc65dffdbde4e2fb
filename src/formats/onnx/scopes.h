// How ONNX's graphs see the values of those that enclose them. ONNX Runtime's format shares this.
#pragma once

#include <vector>

#include "model/builder.h"

namespace netloupe::onnx {

// Inputs with an initializer are weights. A subgraph's inputs bind by position, so there only the
// last ones can go.
void remove_initialized_inputs(Graph& graph);

// Marks the values that a subgraph uses but doesn't define, and appends their namesakes in the
// enclosing graph. A name that this lacks too becomes free there, and so passes on outwards.
void capture_free_values(Graph& subgraph, GraphBuilder& enclosing, std::vector<ValueId>& captures);
// Gives the node an implicit port for what its subgraphs capture, if they do.
void add_captures(Node& node, std::vector<ValueId> captures, const char* port_name = "captured");
// For a graph that nothing encloses.
void warn_of_free_values(const Graph& graph, ModelBuilder& model);

// Gives captured values the types and tensors that they have in the enclosing graphs. The list is
// by graph, with kNone or nothing where there is none.
void describe_captures(const std::vector<GraphId>& enclosing_graphs, ModelBuilder& model);

}  // namespace netloupe::onnx
