// A .pt2: programs that torch.export made, as JSON, with their weights.
#pragma once

#include "formats/pytorch/archive.h"
#include "formats/pytorch/pickle.h"
#include "registry/operator_table.h"

namespace netloupe::pytorch {

bool is_export_archive(const Archive& archive);
void read_export_archive(const Archive& archive, const OperatorTable& operators, Imports& imports,
                         ModelBuilder& model);

}  // namespace netloupe::pytorch
