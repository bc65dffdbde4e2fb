// What metadata/ncnn.json can't say about the meaning of a layer. Most of it comes of ncnn's naming
// axes w, h, d and c, whose positions depend on a blob's rank.
#pragma once

#include "model/model.h"

namespace netloupe::ncnn {

void lower(const Graph& graph, const Node& node, OpSpec& spec);

// The parts of lower(), each for some of the operators.
void lower_layer(const Graph& graph, const Node& node, OpSpec& spec);
void lower_movement(const Graph& graph, const Node& node, OpSpec& spec);
void lower_pnnx(const Graph& graph, const Node& node, OpSpec& spec);

}  // namespace netloupe::ncnn
