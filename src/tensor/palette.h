// Tensors that store, for each element, an index into a short list of numbers.
#pragma once

#include "model/tensor.h"

namespace netloupe {

// Has the shape of the indexes, and the type of the palette, whose elements are of whole bytes.
TensorPtr palette_tensor(const TensorPtr& indexes, const TensorPtr& palette);

}  // namespace netloupe
