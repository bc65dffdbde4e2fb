#include "formats/coreml/scope.h"

#include <utility>

namespace netloupe::coreml {

Scope::Scope(GraphBuilder& graph, Scope* enclosing)
    : graph_(graph), enclosing_(enclosing), depth_(enclosing ? enclosing->depth_ + 1 : 0) {
  limits::kGraphNesting.check(depth_);
}

ValueId Scope::read(std::string_view name) {
  if (const ValueId known = find(name); known != kNone) return known;
  Value value;
  if (enclosing_) {
    captures_.push_back(enclosing_->read(name));
    value = enclosing_->graph_.value(captures_.back());
    value.captured = true;
  } else {
    graph_.model().warn(cat("Nothing in the model defines the value ", in_quotes(name), "."));
  }
  value.name = name;
  return write(std::move(value));
}

ValueId Scope::write(Value value) {
  const ValueId id = graph_.add_value(std::move(value));
  bind(graph_.value(id).name, id);
  return id;
}

void Scope::attach_to(Node& node, std::string role) const {
  if (!captures_.empty()) {
    node.inputs.push_back({.name = cat("used by ", role), .values = captures_, .implicit = true});
  }
  node.subgraphs.push_back({std::move(role), graph_.id()});
}

}  // namespace netloupe::coreml
