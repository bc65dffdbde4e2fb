// Runs the rules over all of a model's graphs.
#pragma once

#include "analysis/shapes/inference.h"

namespace netloupe::shapes {

// `arguments` are for the first graph's inputs. Writes what it finds into the model's values.
Inference walk(Model& model, Symbols& symbols, const Facts& arguments);

}  // namespace netloupe::shapes
