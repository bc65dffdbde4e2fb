#pragma once

#include "check/findings.h"

namespace netloupe::check {

// Finds what would keep a runtime from loading the model, and NaN in the nodes' attributes.
void check_structure(const Model& model, Findings& findings);

}  // namespace netloupe::check
