#include "formats/onnx/scopes.h"

#include <algorithm>
#include <utility>

#include "io/text.h"
#include "sort/sort.h"

namespace netloupe::onnx {
namespace {

// Those that it uses, but neither receives, holds nor computes.
std::vector<ValueId> free_values(const Graph& graph) {
  Bytes is_bound(graph.values.size());
  for (const ValueId input : graph.inputs) is_bound[input] = 1;
  for (const Node& node : graph.nodes) {
    for (const Port& port : node.outputs) {
      for (const ValueId output : port.values) is_bound[output] = 1;
    }
  }
  std::vector<ValueId> free;
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    if (is_bound[id] == 0 && !graph.values[id].constant) free.push_back(id);
  }
  return free;
}

void describe_capture(Value& inner, const Value& outer, Budget& budget) {
  if (outer.shape)
    budget.spend(sizeof(Dim) * outer.shape->size() + shape_text(*outer.shape).size());
  budget.spend(outer.type_label.size());
  if (outer.shape) inner.shape = outer.shape;
  if (!outer.type_text().empty()) {
    inner.type = outer.type;
    inner.type_label = outer.type_label;
  }
  inner.constant = outer.constant;
  inner.tensor = outer.tensor;
}

}  // namespace

void remove_initialized_inputs(Graph& graph) {
  const auto is_constant = [&](ValueId input) { return graph.values[input].constant; };
  if (graph.kind == GraphKind::kMain) std::erase_if(graph.inputs, is_constant);
  while (!graph.inputs.empty() && is_constant(graph.inputs.back())) graph.inputs.pop_back();
}

void capture_free_values(Graph& subgraph, GraphBuilder& enclosing, std::vector<ValueId>& captures) {
  for (const ValueId id : free_values(subgraph)) {
    subgraph.values[id].captured = true;
    captures.push_back(enclosing.named(subgraph.values[id].name));
  }
}

void add_captures(Node& node, std::vector<ValueId> captures, const char* port_name) {
  if (captures.empty()) return;
  // Sibling subgraphs often capture the same value.
  merge_sort(captures);
  captures.erase(std::ranges::unique(captures).begin(), captures.end());
  node.inputs.push_back({.name = port_name, .values = std::move(captures), .implicit = true});
}

void warn_of_free_values(const Graph& graph, ModelBuilder& model) {
  const std::vector<ValueId> free = free_values(graph);
  if (free.empty()) return;
  model.warn(cat("Nothing in graph ", in_quotes(graph.name), " defines the value ",
                 in_quotes(graph.values[free[0]].name),
                 free.size() > 1 ? cat(" and ", free.size() - 1, " more.") : "."));
}

// A graph comes after the one that encloses it, so one pass reaches every level.
void describe_captures(const std::vector<GraphId>& enclosing_graphs, ModelBuilder& model) {
  for (GraphId id = 0; id < enclosing_graphs.size(); ++id) {
    if (enclosing_graphs[id] == kNone) continue;
    GraphBuilder& enclosing = model.graph(enclosing_graphs[id]);
    for (Value& value : model.graph(id).graph().values) {
      if (!value.captured) continue;
      describe_capture(value, enclosing.value(enclosing.find(value.name)), model.budget());
    }
  }
}

}  // namespace netloupe::onnx
