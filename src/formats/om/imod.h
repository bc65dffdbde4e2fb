// The models of Ascend and HiAI, which share a container and a graph format.
#pragma once

#include "formats/reader/format.h"

namespace netloupe::om {

void read_imod(const Input& input, ModelBuilder& model);

}  // namespace netloupe::om
