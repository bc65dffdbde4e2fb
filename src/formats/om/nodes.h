// What an operator's attributes say about its node.
#pragma once

#include <vector>

#include "formats/om/attributes.h"

namespace netloupe::om {

// Its device, fused layers and activation, and whether the compiler added it.
void annotate(Node& node);

// Adds the node, with the file's own names for its ports where it has them.
Node& add_with_ports(GraphBuilder& graph, Node node, std::vector<ValueId> inputs,
                     const std::vector<ValueId>& outputs);

// It has the type of one of its parts, and the inputs of all.
bool is_fused(const Node& node);

}  // namespace netloupe::om
