#include "check/findings.h"

#include <utility>

namespace netloupe::check {

api::Finding& Findings::about_model(std::string name, Problem problem, std::string message) {
  list_.push_back({.name = std::move(name), .problem = problem, .message = std::move(message)});
  return list_.back();
}

api::Finding& Findings::about_value(GraphId graph, ValueId value, Problem problem,
                                    std::string message) {
  const Value& subject = model_.graphs[graph].values[value];
  api::Finding& finding = about_model(subject.name, problem, std::move(message));
  finding.graph = graph;
  finding.value = value;
  name_node(finding, subject.consumers.empty() ? subject.producer : subject.consumers.front());
  return finding;
}

api::Finding& Findings::about_node(GraphId graph, NodeId node, Problem problem,
                                   std::string message) {
  const Node& subject = model_.graphs[graph].nodes[node];
  api::Finding& finding = about_model(subject.name, problem, std::move(message));
  finding.graph = graph;
  if (!subject.outputs.empty() && !subject.outputs.front().values.empty()) {
    const ValueId output = subject.outputs.front().values.front();
    finding.value = output;
    if (subject.name.empty()) finding.name = model_.graphs[graph].values[output].name;
  }
  name_node(finding, node);
  return finding;
}

void Findings::name_node(api::Finding& finding, NodeId node) const {
  if (node == kNone) return;
  const Node& named = model_.graphs[finding.graph].nodes[node];
  finding.node = node;
  finding.node_name = named.name;
  finding.node_type = named.title();
}

}  // namespace netloupe::check
