#pragma once

#include "model/builder.h"

namespace netloupe::ncnn {

// ncnn takes an input's type and sizes from the data that it is fed, so files state no type, and
// often no sizes or stale ones. This fills in what the first layer to compute on an input tells.
void describe_inputs(Graph& graph, ModelBuilder& model);

}  // namespace netloupe::ncnn
