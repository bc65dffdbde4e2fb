#pragma once

#include "check/findings.h"

namespace netloupe::check {

// Holds the model to the request's budgets. One that can't be evaluated is a finding.
void check_budgets(const Model& model, const api::CheckRequest& request, Findings& findings);
void check_target(const deploy::TargetFit& fit, Findings& findings);

}  // namespace netloupe::check
