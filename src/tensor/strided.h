// A tensor whose elements lie at regular steps in a storage, as PyTorch's do.
#pragma once

#include "model/tensor.h"

namespace netloupe {

// Strides and the offset count elements.
struct StridedView {
  Ints dims;
  Ints strides;
  int64_t offset = 0;
};

// The strides of a dense tensor whose axes lie in memory in this order, outermost first. An empty
// order is row-major. Fails if the order is no permutation of the axes.
Ints dense_strides(const Ints& dims, const Ints& order = {});

// The view's elements in row-major order. `storage` gives the type and the bytes, or says why there
// are none; its dims are ignored. A view that leaves the storage is marked as damaged.
TensorPtr strided_tensor(Tensor storage, StridedView view);

}  // namespace netloupe
