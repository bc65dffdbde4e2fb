#include "scene/folding.h"

#include <utility>

namespace netloupe::scene {

void Folding::toggle(GroupId group) {
  if (folds[group] == Fold::kOpen) {
    folds[group] = Fold::kFolded;
  } else {
    open(group);
  }
}

void Folding::open(GroupId group) {
  for (; group != kNone; group = groups.groups[group].parent) {
    if (folds[group] == Fold::kFolded) folds[group] = Fold::kOpen;
  }
}

Folding fold_all(Groups groups) {
  const std::vector<Group>& all = groups.groups;
  std::vector<uint32_t> nodes_in_children(all.size());
  for (const Group& group : all) {
    if (group.parent != kNone) nodes_in_children[group.parent] += group.node_count;
  }

  std::vector<Fold> folds;
  for (GroupId id = 0; id < all.size(); ++id) {
    const uint32_t count = all[id].node_count;
    const bool is_wrapper = count > groups.group_of.size() / 2 && nodes_in_children[id] > count / 2;
    folds.push_back(is_wrapper || count < 2 ? Fold::kDissolved : Fold::kFolded);
  }
  return {std::move(groups), std::move(folds)};
}

}  // namespace netloupe::scene
