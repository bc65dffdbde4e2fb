// Finds the parts of a model by name, for tests.
#pragma once

#include <stdexcept>
#include <string>

#include "model/model.h"

namespace netloupe::testing {

inline const Value& find_value(const Model& model, const std::string& name) {
  for (const Graph& graph : model.graphs) {
    for (const Value& value : graph.values) {
      if (value.name == name) return value;
    }
  }
  throw std::logic_error("no value " + name);
}

inline const Node& find_node(const Model& model, const std::string& name) {
  for (const Graph& graph : model.graphs) {
    for (const Node& node : graph.nodes) {
      if (node.name == name) return node;
    }
  }
  throw std::logic_error("no node " + name);
}

}  // namespace netloupe::testing
