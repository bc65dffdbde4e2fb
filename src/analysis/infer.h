// Shape and element type inference.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"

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
// undoes the earlier one. Fails, changing nothing, only if one of `inputs` doesn't fit the model.
void infer_shapes(Model& model, const std::vector<InputShape>& inputs = {});

}  // namespace netloupe
