// Weights whose bytes mean something else than their tensor says, because of the operator that
// uses them.
#pragma once

#include "model/model.h"

namespace netloupe::lite {

void reinterpret_weights(Graph& graph);

}  // namespace netloupe::lite
