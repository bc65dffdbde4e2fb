// Shape and element type inference.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"
#include "ops/canonical_op.h"

namespace netloupe {

// A shape that the user gives to an input of the first graph.
struct InputShape {
  std::string name;
  Shape shape;
};

// Forgets the shapes of all but graph inputs and constants, so that inference can be held against
// them.
void forget_stored_shapes(Model& model);

// Fills in what the file leaves unknown, and marks those values as inferred. A later call first
// undoes the earlier one.
void infer_shapes(Model& model);
// Fails, changing nothing, only if one of `inputs` doesn't fit the model. Stored sizes that they
// outdate are dropped.
void infer_shapes(Model& model, const std::vector<InputShape>& inputs);

// What each node of the graph computes, by node, as the last infer_shapes() found it. In a
// function, a parameter that differs between its calls is unknown.
const std::vector<ops::CanonicalOp>& canonical_ops(const Model& model, GraphId graph);

// A node whose operands are proven not to fit each other.
struct Contradiction {
  GraphId graph;
  NodeId node;
  std::string message;  // "its weights take 7 channels, but its input has 64"
};

// Those that the last infer_shapes() met in the first graph.
const std::vector<Contradiction>& contradictions(const Model& model);

}  // namespace netloupe
