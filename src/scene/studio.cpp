#include "scene/studio.h"

#include <utility>

#include "io/limits.h"

namespace netloupe::scene {
namespace {

Options options_from(const Datum& options) {
  const auto flag = [&](const char* name, bool otherwise) {
    return options[name].as_int().value_or(otherwise ? 1 : 0) != 0;
  };
  return {.attributes = flag("attributes", false),
          .weights = flag("weights", true),
          .names = flag("names", false),
          .shapes = flag("shapes", true),
          .horizontal = options["direction"].as_text() == "horizontal"};
}

GroupId common_group(const Groups& groups, GroupId first, GroupId second) {
  while (first != second && first != kNone && second != kNone) {
    GroupId& later = first > second ? first : second;
    later = groups.groups[later].parent;
  }
  return first == second ? first : kNone;
}

// An edge shows once the group that holds all its ends is open; a weight, once a user of it shows.
GroupId group_around_value(const Graph& graph, const Groups& groups, ValueId id) {
  const Value& value = graph.values[id];
  const auto is_among = [&](const std::vector<ValueId>& ids) {
    return std::find(ids.begin(), ids.end(), id) != ids.end();
  };
  if (is_among(graph.inputs) || is_among(graph.outputs)) return kNone;
  if (value.producer == kNone) {
    return value.consumers.empty() ? kNone : groups.group_of[value.consumers[0]];
  }
  GroupId group = groups.group_of[value.producer];
  for (const NodeId consumer : value.consumers) {
    group = common_group(groups, group, groups.group_of[consumer]);
  }
  return group;
}

}  // namespace

Target target_from(const Datum& target) {
  const std::string_view kind = target["kind"].as_text();
  const int64_t id = target["id"].as_int().value_or(-1);
  if (id < 0 || id >= kNone) return {};
  const TargetKind known = kind == "node"    ? TargetKind::kNode
                           : kind == "value" ? TargetKind::kValue
                                             : TargetKind::kGroup;
  return {known, static_cast<uint32_t>(id)};
}

GroupId group_around(const Graph& graph, const Groups& groups, Target target) {
  if (groups.groups.empty()) return kNone;
  if (target.kind == TargetKind::kNode && target.id < graph.nodes.size()) {
    return groups.group_of[target.id];
  }
  if (target.kind == TargetKind::kValue && target.id < graph.values.size()) {
    return group_around_value(graph, groups, target.id);
  }
  if (target.kind == TargetKind::kGroup && target.id < groups.groups.size()) {
    return groups.groups[target.id].parent;
  }
  return kNone;
}

Folding& Studio::folding_of(GraphId graph, std::string_view mode, bool is_copy) {
  const Graph& subject = model_.graphs[graph];
  std::unique_ptr<GraphState>& state = graphs_[graph];
  const bool is_large = subject.nodes.size() > kMostNodesUnfolded;
  if (subject.order_only || mode == "none" || (mode != "all" && !is_large)) {
    if (state && !is_copy) state->is_stale = true;
    return flat_;
  }
  if (!state) state = std::make_unique<GraphState>(fold_all(find_groups(subject)));
  if (std::exchange(state->is_stale, false)) {
    std::ranges::replace(state->folding.folds, Fold::kOpen, Fold::kFolded);
  }
  return state->folding;
}

Scene Studio::compose(const Datum& request, bool is_copy) {
  const GraphId graph = checked_index(request["graph"].as_int().value_or(0), model_.graphs.size(),
                                      "the graph's index", "graphs");
  const Datum& options = request["options"];
  Folding& folding = folding_of(graph, options["groups"].as_text(), is_copy);
  const int64_t toggled = request["toggle"].as_int().value_or(-1);
  if (toggled >= 0 && std::cmp_less(toggled, folding.folds.size())) {
    folding.toggle(static_cast<GroupId>(toggled));
  }
  folding.open(group_around(model_.graphs[graph], folding.groups, target_from(request["reveal"])));

  const Datum& overlay = request["overlay"];
  const bool needs_costs = !folding.is_flat() || overlay.get<std::string>() != nullptr;
  if (needs_costs && costs_.empty()) costs_ = node_costs(model_);
  const std::vector<Cost> no_costs;
  return build_scene(model_, graph, options_from(options), folding,
                     needs_costs ? costs_[graph] : no_costs, overlay);
}

}  // namespace netloupe::scene
