// Tensors that store, for each element, an index into a short list of numbers.
#pragma once

#include "model/tensor.h"

namespace netloupe {

// Has the shape of the indexes, and the type of the palette, whose elements are of whole bytes.
// With `groups`, each axis is cut into that many equal parts, and `palette` has a list for each
// block in turn. The caller has checked that both divide evenly.
TensorPtr palette_tensor(const TensorPtr& indexes, const TensorPtr& palette, Ints groups = {});

}  // namespace netloupe
