// Format-free models for the tests of shapes and costs, written in a few words.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/builder.h"

namespace netloupe::testing {

using Texts = std::vector<std::string>;

// "1,batch,?" is a shape, and "" a scalar's.
Shape shape_from(std::string_view text);
// "1,batch,?", "" for a scalar, or "*" for an unknown rank.
std::string sizes_text(const Value& value);
const Value& value_named(const Model& model, std::string_view name, GraphId graph = 0);

class ModelWriter {
 public:
  ModelWriter() { begin_graph(GraphKind::kMain); }

  // Later calls add to the new graph.
  GraphId begin_graph(GraphKind kind);
  GraphBuilder& graph() { return *graph_; }

  // An operand is "x" for the value of that name, "x:1,3" for a float32 input of that shape ("*" if
  // it has none), "w~4,3" for a float32 constant without data, "=1,2" for an int64 list, "==2" for
  // an int64 scalar, "=0.5,2" for a float32 list, or "" where it is omitted.
  ValueId value(const std::string& operand);
  // Adds a node whose operator has that kind and those parameters, which are JSON.
  Node& node(const std::string& kind, const std::string& parameters, const Texts& operands,
             const Texts& results = {"y"});
  void output(const std::string& name) { graph_->graph().outputs.push_back(value(name)); }

  Model finish();

 private:
  ValueId constant(std::string_view numbers);

  ModelBuilder builder_{uint64_t{1} << 30};
  GraphBuilder* graph_ = nullptr;
  std::vector<std::unique_ptr<Operator>> operators_;
};

}  // namespace netloupe::testing
