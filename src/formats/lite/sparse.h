#pragma once

#include "formats/lite/lite.h"

namespace netloupe::lite {

// Has `data`, whose bytes are only the stored values, read as the dense tensor. If the description
// doesn't fit the shape, the tensor becomes unavailable, with a warning.
void make_sparse(const File& file, const schema::SparsityParameters& sparsity, Tensor& data);

}  // namespace netloupe::lite
