// What matters about an operation, in the few characters that fit beside its title.
#pragma once

#include <string>

#include "model/model.h"
#include "ops/canonical_op.h"

namespace netloupe::scene {

struct OpSummary {
  std::string text;  // "3×3 /2, 64→128"; empty if there is nothing to say, or it is unknown.
  bool covers_parameters = false;  // It tells all that the node's parameter operands do.
};

OpSummary summarize_op(const Graph& graph, const Node& node, const ops::CanonicalOp& op);

}  // namespace netloupe::scene
