#pragma once

#include "check/check.h"

namespace netloupe::check {

using api::Problem;

// Adds to a list of findings, and names the place of each.
class Findings {
 public:
  Findings(const Model& model, std::vector<api::Finding>& list) : model_(model), list_(list) {}

  api::Finding& about_value(GraphId graph, ValueId value, Problem problem, std::string message);
  api::Finding& about_node(GraphId graph, NodeId node, Problem problem, std::string message);
  api::Finding& about_model(std::string name, Problem problem, std::string message);

 private:
  void name_node(api::Finding& finding, NodeId node) const;

  const Model& model_;
  std::vector<api::Finding>& list_;
};

}  // namespace netloupe::check
