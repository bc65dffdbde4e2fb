// Runs the rules over all of a model's graphs.
#pragma once

#include <vector>

#include "analysis/shapes/journal.h"

namespace netloupe::shapes {

// `arguments` are for the first graph's inputs. Returns a journal for each graph.
std::vector<Journal> walk(Model& model, Symbols& symbols, const Facts& arguments);

}  // namespace netloupe::shapes
