// Makes the scenes of one model, and keeps what outlives them: costs, groups and which are open.
#pragma once

#include <memory>
#include <vector>

#include "scene/scene.h"

namespace netloupe::scene {

// Graphs with more nodes open folded.
inline constexpr size_t kMostNodesUnfolded = 1000;

class Studio {
 public:
  explicit Studio(const Model& model) : model_(model), graphs_(model.graphs.size()) {}

  void forget_costs() { costs_.clear(); }

  // The request is that of Stage::show(). A change of its "groups" option folds all groups again,
  // unless the scene is only a copy for export.
  Scene compose(const Datum& request, bool is_copy);

 private:
  struct GraphState {
    Folding folding;
    bool is_stale = false;  // The graph has been shown flat since its groups were opened.
  };

  Folding& folding_of(GraphId graph, std::string_view mode, bool is_copy);

  const Model& model_;
  std::vector<std::unique_ptr<GraphState>> graphs_;
  Folding flat_;
  std::vector<std::vector<Cost>> costs_;
};

Target target_from(const Datum& target);

// The innermost group that must be open for the target to show, or kNone.
GroupId group_around(const Graph& graph, const Groups& groups, Target target);

}  // namespace netloupe::scene
