// What MNN's operators mean, where the table can't say it: mostly what depends on a layout.
#pragma once

#include "model/model.h"

namespace netloupe::mnn {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::mnn
