// Wires layers and their weights into a graph.
#pragma once

#include <vector>

#include "formats/ncnn/weight_file.h"

namespace netloupe::ncnn {

void build_graph(std::vector<Layer> layers, const std::vector<LayerWeights>& weights,
                 ModelBuilder& model);

}  // namespace netloupe::ncnn
