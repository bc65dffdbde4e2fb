#include "view/folding.h"

#include <utility>

namespace netloupe::view {
namespace {

// "auto" simplifies a graph that doesn't fit a screen or two, if that saves enough of its boxes.
constexpr size_t kMostNodesUnsimplified = 40;
constexpr double kLeastFoldedShare = 0.15;
// "auto" groups a graph beyond the first size. Beyond the others, it groups a simplified graph that
// is mostly one stack: of any kind, or of equal members.
constexpr size_t kMostNodesUngrouped = 1000;
constexpr size_t kMostLayersUnstacked = 128;
constexpr size_t kMostEqualLayersUnstacked = 48;

std::optional<simplify::SimplifiedGraph> simplified_if_wanted(const Model& model, GraphId graph,
                                                              FoldOptions options) {
  const size_t nodes = model.graphs[graph].nodes.size();
  const bool is_auto = options.simplify == SimplifyMode::kAuto;
  if (options.simplify == SimplifyMode::kOff) return std::nullopt;
  if (is_auto && (options.groups == GroupsMode::kNone || nodes <= kMostNodesUnsimplified)) {
    return std::nullopt;
  }
  simplify::SimplifiedGraph simplified = simplify::simplify(model, graph);
  const auto folded = static_cast<double>(nodes - simplified.boxes.size());
  if (is_auto && folded < kLeastFoldedShare * static_cast<double>(nodes)) return std::nullopt;
  return simplified;
}

bool is_mostly_one_stack(const Groups& groups, bool may_vary) {
  return std::ranges::any_of(groups.groups, [&](const Group& group) {
    return group.kind == GroupKind::kStack && (may_vary || !group.sizes_vary) &&
           3 * size_t{group.node_count} > 2 * groups.group_of.size();
  });
}

Groups blocks_if_wanted(const Model& model, GraphId graph, GroupsMode mode,
                        const simplify::SimplifiedGraph* simplified) {
  if (mode == GroupsMode::kNone) return {};
  if (mode == GroupsMode::kAll || model.graphs[graph].nodes.size() > kMostNodesUngrouped) {
    return find_groups(model, graph, simplified);
  }
  if (!simplified || simplified->boxes.size() <= kMostEqualLayersUnstacked) return {};
  Groups groups = find_groups(model, graph, simplified);
  return is_mostly_one_stack(groups, simplified->boxes.size() > kMostLayersUnstacked)
             ? std::move(groups)
             : Groups{};
}

void add_layers(Groups& groups, const simplify::SimplifiedGraph& simplified) {
  for (const simplify::Box& box : simplified.boxes) {
    if (box.nodes.size() < 2) continue;
    const auto id = static_cast<GroupId>(groups.groups.size());
    groups.groups.push_back({.kind = GroupKind::kLayer,
                             .parent = groups.group_of[box.main],
                             .node_count = static_cast<uint32_t>(box.nodes.size()),
                             .first_node = box.main,
                             .last_node = box.main});
    for (const NodeId node : box.nodes) groups.group_of[node] = id;
  }
}

std::vector<Fold> block_folds(const Groups& blocks) {
  const std::vector<Group>& all = blocks.groups;
  std::vector<uint32_t> nodes_in_children(all.size());
  for (const Group& group : all) {
    if (group.parent != kNone) nodes_in_children[group.parent] += group.node_count;
  }
  std::vector<Fold> folds;
  for (GroupId id = 0; id < all.size(); ++id) {
    const uint32_t count = all[id].node_count;
    const bool is_wrapper = all[id].kind != GroupKind::kStack &&
                            count > blocks.group_of.size() / 2 && nodes_in_children[id] > count / 2;
    folds.push_back(is_wrapper || count < 2 ? Fold::kDissolved : Fold::kFolded);
  }
  return folds;
}

}  // namespace

void Folding::toggle(GroupId group) {
  if (folds[group] == Fold::kOpen) {
    folds[group] = Fold::kFolded;
  } else {
    open(group);
  }
}

void Folding::open(GroupId group) {
  for (; group != kNone; group = hierarchy->groups.groups[group].parent) {
    if (folds[group] == Fold::kFolded) folds[group] = Fold::kOpen;
  }
}

Folding fold_all(const Graph& graph, Groups blocks,
                 std::optional<simplify::SimplifiedGraph> simplified) {
  std::vector<Fold> folds = block_folds(blocks);
  Hierarchy hierarchy{std::move(blocks), std::move(simplified), !folds.empty()};
  hierarchy.groups.group_of.resize(graph.nodes.size(), kNone);
  if (hierarchy.simplified) add_layers(hierarchy.groups, *hierarchy.simplified);
  folds.resize(hierarchy.groups.groups.size(), Fold::kFolded);
  return {std::make_shared<const Hierarchy>(std::move(hierarchy)), std::move(folds)};
}

Folding initial_folding(const Model& model, GraphId graph, FoldOptions options) {
  if (model.graphs[graph].order_only) return fold_all(model.graphs[graph], {}, std::nullopt);
  std::optional<simplify::SimplifiedGraph> simplified = simplified_if_wanted(model, graph, options);
  Groups blocks =
      blocks_if_wanted(model, graph, options.groups, simplified ? &*simplified : nullptr);
  return fold_all(model.graphs[graph], std::move(blocks), std::move(simplified));
}

}  // namespace netloupe::view
