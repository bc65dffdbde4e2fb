#pragma once

#include "model/model.h"

namespace netloupe::rknn {

// Gathers what the kinds of RKNN file say about each input, in its properties, as its
// Preprocessing.
void describe_inputs(Graph& graph);

}  // namespace netloupe::rknn
