// The parameters of ncnn's text graph.
#pragma once

#include <vector>

#include "formats/ncnn/layer.h"
#include "formats/ncnn/lines.h"

namespace netloupe::ncnn {

std::vector<Layer> text_layers(const TextGraph& text, const OperatorTable& operators);

}  // namespace netloupe::ncnn
