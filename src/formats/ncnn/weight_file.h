// Finds each layer's arrays in the weight file, where they follow one another.
#pragma once

#include <vector>

#include "formats/ncnn/arrays.h"
#include "formats/ncnn/layer.h"

namespace netloupe::ncnn {

struct Weight {
  Array array;
  TensorPtr tensor;  // With the reason, if its values are unavailable.
};

using LayerWeights = std::vector<Weight>;

// Gives the weights of each layer. The walk should end where the file does. If it doesn't, the
// model gets a warning, and the arrays that may lie elsewhere are unavailable.
std::vector<LayerWeights> find_weights(const std::vector<Layer>& layers, const Input& input,
                                       ModelBuilder& model);

}  // namespace netloupe::ncnn
