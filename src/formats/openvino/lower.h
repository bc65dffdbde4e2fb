// What metadata/openvino.json can't say about the meaning of a layer.
#pragma once

#include "model/model.h"

namespace netloupe::openvino {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::openvino
