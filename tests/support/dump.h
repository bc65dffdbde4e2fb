#pragma once

#include <string>

#include "model/model.h"

namespace netloupe::testing {

// All of a model, with the first elements of each tensor, as text that a person can review.
std::string dump(const Model& model);

}  // namespace netloupe::testing
