// An ML Program expands compressed weights with operations. Their first operand learns here what
// the operation makes of it, so that its real values can be shown.
#pragma once

#include "model/builder.h"

namespace netloupe::coreml {

// Does nothing for an operation of another kind.
void describe_compression(GraphBuilder& graph, Node& node);

}  // namespace netloupe::coreml
