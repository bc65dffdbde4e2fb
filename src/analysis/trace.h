#pragma once

#include <vector>

#include "model/model.h"
#include "seam/record.h"

namespace netloupe {

// Nodes and values of one graph, each in order of index.
struct Marks {
  std::vector<NodeId> nodes;
  std::vector<ValueId> values;
  NETLOUPE_RECORD(Marks, nodes, values)
};

// The node and all that it depends on, or all that depends on it, by data and control edges.
Marks trace(const Graph& graph, NodeId start, bool upstream);

}  // namespace netloupe
