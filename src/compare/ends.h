// Compares the inputs and outputs of two graphs, which is what a caller has to get right.
#pragma once

#include "compare/changes.h"

namespace netloupe::compare {

Changes end_changes(const LayerGraph& left, const LayerGraph& right, const Matching& matching);

}  // namespace netloupe::compare
