// What a file's pickles would import tells whether loading it can run code.
#pragma once

#include <string>

#include "formats/pytorch/pickle.h"

namespace netloupe::pytorch {

// A sentence on the imports that torch.load(weights_only=True) refuses; empty if there are none.
// TorchScript defines its own classes, which don't count if `is_script` is set.
std::string risk_of(const Imports& imports, bool is_script);

// Lists them among the model's properties, and warns of the risk.
void report_imports(const Imports& imports, bool is_script, ModelBuilder& model);

}  // namespace netloupe::pytorch
