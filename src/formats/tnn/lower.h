// What TNN's layers mean, where the table can't say it: mostly the shapes of their constants.
#pragma once

#include "model/model.h"

namespace netloupe::tnn {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::tnn
