// Core ML wires by name. A name may be written again, and then means the latest value.
#pragma once

#include <string_view>
#include <vector>

#include "formats/proto/companions.h"
#include "formats/reader/format.h"

namespace netloupe::coreml {

// What all parts of the reader share.
struct Context {
  const OperatorTable& operators;
  ModelBuilder& model;
  proto::Companions files;
};

class Scope {
 public:
  // `enclosing` is for a subgraph, which may use the names of the graph around it.
  explicit Scope(GraphBuilder& graph, Scope* enclosing = nullptr);

  GraphBuilder& graph() { return graph_; }
  ValueId find(std::string_view name) const { return names_.find(name); }  // kNone if absent.
  // Warns if nothing has that name.
  ValueId read(std::string_view name);
  ValueId write(Value value);
  void bind(std::string_view name, ValueId value) { names_.assign(name, value); }

  // Links this scope's graph to the node that holds it, with an edge for each value it captured.
  void attach_to(Node& node, std::string role) const;

 private:
  GraphBuilder& graph_;
  Scope* enclosing_;
  uint32_t depth_;
  NameIndex names_;
  std::vector<ValueId> captures_;  // Of the enclosing graph.
};

}  // namespace netloupe::coreml
