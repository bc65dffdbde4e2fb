#include "check/structure.h"

#include <algorithm>
#include <cmath>

#include "analysis/infer.h"
#include "analysis/order.h"
#include "io/text.h"

namespace netloupe::check {
namespace {

// The runtime provides a variable, and the scratch memory of a compiled or custom operator.
bool may_lack_source(const Model& model, GraphId graph, const Value& value) {
  if (!find(value.properties, "variable").is_null()) return true;
  if (model.format == "onnx" || model.format == "ort" || value.consumers.empty()) return false;
  return std::ranges::all_of(value.consumers, [&](NodeId user) {
    const ops::Op op = canonical_ops(model, graph)[user].op;
    return op == ops::Op::kCompiled || op == ops::Op::kUnknown;
  });
}

void check_sources(const Model& model, GraphId id, Findings& findings) {
  const Graph& graph = model.graphs[id];
  std::vector<bool> is_input(graph.values.size());
  std::vector<bool> is_output(graph.values.size());
  for (const ValueId input : graph.inputs) is_input[input] = true;
  for (const ValueId output : graph.outputs) is_output[output] = true;
  for (ValueId index = 0; index < graph.values.size(); ++index) {
    const Value& value = graph.values[index];
    if (value.producer != kNone || value.constant || value.captured || is_input[index]) continue;
    if ((value.consumers.empty() && !is_output[index]) || may_lack_source(model, id, value))
      continue;
    findings.about_value(id, index, Problem::kStructure,
                         value.consumers.empty()
                             ? "no node produces this output"
                             : "no node produces it, and it is no input or constant");
  }
}

// Other formats let layers work in place.
void check_single_producers(const Model& model, GraphId id, Findings& findings) {
  if (model.format != "onnx") return;
  const Graph& graph = model.graphs[id];
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    for (const ValueId output : graph.nodes[node].results()) {
      if (output == kNone || graph.values[output].producer == node) continue;
      findings.about_node(
          id, node, Problem::kStructure,
          cat("an earlier node produces ", in_quotes(graph.values[output].name), " too"));
    }
  }
}

// Old TensorFlow loops are cycles, and a variable may be read before it is written.
void check_order(const Model& model, GraphId id, Findings& findings) {
  const Graph& graph = model.graphs[id];
  const auto closes_loop = [](const Node& node) { return node.type.contains("NextIteration"); };
  if (std::ranges::any_of(graph.nodes, closes_loop)) return;
  std::vector<bool> has_run(graph.nodes.size());
  for (const NodeId node : topological_order(graph)) {
    for (const ValueId input : graph.nodes[node].operands()) {
      if (input == kNone) continue;
      const Value& value = graph.values[input];
      if (value.producer == kNone || has_run[value.producer] || value.constant) continue;
      if (value.producer == node && model.format != "onnx") continue;
      if (may_lack_source(model, id, value) || std::ranges::contains(graph.inputs, input)) continue;
      findings.about_node(id, node, Problem::kStructure,
                          cat("its input ", in_quotes(value.name), " comes from a cycle of nodes"));
      return;
    }
    has_run[node] = true;
  }
}

// Classical models keep their weights in attributes. Trees may have infinite thresholds.
void check_attributes(const Node& node, GraphId graph, NodeId id, Findings& findings) {
  if (node.category() != "Layer" && node.category() != "Normalization") return;
  for (const Attribute& attribute : node.attributes) {
    if (!attribute.value.get<Floats>() && !attribute.value.get<double>()) continue;
    const Floats numbers = attribute.value.as_floats();
    const auto report = [&](Problem problem, const char* what, auto is_bad) {
      const auto count = static_cast<size_t>(std::ranges::count_if(numbers, is_bad));
      if (count == 0) return;
      findings.about_node(graph, id, problem,
                          cat(count_text(count), " of the ", count_text(numbers.size()),
                              " numbers in its attribute ", in_quotes(attribute.name),
                              count == 1 ? " is " : " are ", what));
    };
    report(Problem::kNan, "NaN", [](double number) { return std::isnan(number); });
    const AttributeSchema* known = node.schema->attribute(attribute.name);
    if (known && known->entry["weights"].as_int() == 1 && !attribute.name.starts_with("nodes_")) {
      report(Problem::kInfinity, "infinite", [](double number) { return std::isinf(number); });
    }
  }
}

}  // namespace

void check_structure(const Model& model, Findings& findings) {
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    const Graph& graph = model.graphs[id];
    for (NodeId node = 0; node < graph.nodes.size(); ++node) {
      const std::string& damage = graph.nodes[node].damage;
      if (!damage.empty()) findings.about_node(id, node, Problem::kStructure, damage);
      check_attributes(graph.nodes[node], id, node, findings);
    }
    if (graph.order_only || graph.nodes.empty()) continue;
    check_sources(model, id, findings);
    check_single_producers(model, id, findings);
    check_order(model, id, findings);
  }
  for (const Contradiction& contradiction : contradictions(model)) {
    findings.about_node(contradiction.graph, contradiction.node, Problem::kStructure,
                        contradiction.message);
  }
}

}  // namespace netloupe::check
