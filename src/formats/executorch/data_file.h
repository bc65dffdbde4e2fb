// A .ptd: tensors and blobs that are kept outside a program, by name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/builder.h"

namespace netloupe::executorch {

struct TensorLayout {
  int64_t scalar_type = 0;
  Ints sizes;
  Ints dim_order;  // The axes as they lie in memory, outermost first.
};

struct NamedData {
  std::string key;
  Range bytes;
  std::optional<TensorLayout> layout;  // A delegate's blobs have none.
};

bool is_data_file(const Range& file);
std::vector<NamedData> read_data_file(const Range& file, ModelBuilder& model);

// `data` has the bytes, or the reason why there are none.
TensorPtr laid_out(Tensor data, const TensorLayout& layout);

}  // namespace netloupe::executorch
