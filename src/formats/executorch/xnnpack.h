// The graph inside an XNNPACK delegate.
#pragma once

#include <string>

#include "formats/executorch/program.h"

namespace netloupe::executorch {

// Adds it as a subgraph. If the blob can't be read, warns and gives kNone.
GraphId read_xnnpack(Program& program, const Range& blob, const std::string& name,
                     ModelBuilder& model);

}  // namespace netloupe::executorch
