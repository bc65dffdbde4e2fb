// A part of a graph, and the values at which a converter would have to cut it out.
#pragma once

#include <vector>

#include "model/model.h"

namespace netloupe::deploy {

// Each list is in order of index.
struct Cut {
  std::vector<NodeId> nodes;  // With those that prepare their weights.
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  // With `to`: the part's other results that the rest of the graph reads.
  std::vector<ValueId> also_used;
  // A path leaves the part and comes back, so it can't run as one piece.
  bool is_interleaved = false;
};

// The part has `nodes`, and all that lie on a path from one of `from` to one of `to`. If only one
// of those two is given, the other is the graph's end.
Cut cut_of(const Model& model, GraphId graph, const std::vector<NodeId>& nodes,
           const std::vector<ValueId>& from, const std::vector<ValueId>& to);

}  // namespace netloupe::deploy
