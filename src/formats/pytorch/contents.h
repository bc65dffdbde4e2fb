// Finds the tensors in a pickled object, and names each by the way to it: "model.fc.weight".
#pragma once

#include <string>
#include <vector>

#include "formats/pytorch/tensors.h"

namespace netloupe::pytorch {

struct Contents {
  std::vector<Value> tensors;
  Attributes settings;  // What lies beside them, such as the epoch.
  bool has_modules = false;
};

// `root_name` goes before every name.
Contents contents_of(const Pickle& pickle, const FindStorage& find_storage,
                     const std::string& root_name, Budget& budget);

}  // namespace netloupe::pytorch
