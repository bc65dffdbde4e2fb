// One method of a program as a graph, with a node for each instruction.
#pragma once

#include "formats/executorch/program.h"

namespace netloupe::executorch {

void read_method(Program& program, const schema::Method& method, GraphBuilder& graph);

}  // namespace netloupe::executorch
