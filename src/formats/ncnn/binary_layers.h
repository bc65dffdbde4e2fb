// The binary graph that ncnn2mem writes. It has numbers in place of all names.
#pragma once

#include <vector>

#include "formats/ncnn/layer.h"

namespace netloupe::ncnn {

bool is_binary_graph(const Range& file);

std::vector<Layer> binary_layers(const Range& file, const OperatorTable& operators, Budget& budget);

}  // namespace netloupe::ncnn
