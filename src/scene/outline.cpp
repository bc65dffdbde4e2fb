// Decides which boxes and links a graph has, given which of its groups are folded.
#include "model/builder.h"
#include "scene/scene.h"

namespace netloupe::scene {
namespace {

BoxId add_box(Scene& scene, BoxKind kind, uint32_t id, Paint paint, BoxId frame = kNone) {
  scene.boxes.push_back({kind, id, frame, paint});
  return static_cast<BoxId>(scene.boxes.size() - 1);
}

void add_sources(Scene& scene) {
  const Graph& graph = *scene.graph;
  for (const ValueId id : graph.inputs) {
    if (scene.box_of_value[id] != kNone) continue;
    scene.box_of_value[id] = add_box(scene, BoxKind::kInput, id, kTerminalPaint);
  }
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    const Value& value = graph.values[id];
    if (!value.captured || value.constant || !scene.is_row(id)) continue;
    scene.box_of_value[id] = add_box(scene, BoxKind::kCaptured, id, kTerminalPaint);
  }
}

// Returns the frame or the folded group that takes a group's members, or kNone. Groups get their
// boxes when their first node does, which keeps the boxes in the file's order.
BoxId holder_of(Scene& scene, const Folding& folding, GroupId innermost) {
  std::vector<GroupId> unseen;
  BoxId holder = kNone;
  for (GroupId group = innermost; group != kNone && holder == kNone;
       group = folding.groups.groups[group].parent) {
    holder = scene.box_of_group[group];
    if (holder == kNone && folding.folds[group] != Fold::kDissolved) unseen.push_back(group);
  }
  for (; !unseen.empty(); unseen.pop_back()) {
    const GroupId group = unseen.back();
    if (holder == kNone || scene.boxes[holder].kind == BoxKind::kFrame) {
      const bool is_open = folding.folds[group] == Fold::kOpen;
      holder =
          add_box(scene, is_open ? BoxKind::kFrame : BoxKind::kGroup, group, kGroupPaint, holder);
      if (is_open) add_box(scene, BoxKind::kTab, group, kGroupPaint, holder);
    }
    scene.box_of_group[group] = holder;
  }
  return holder;
}

void count_into(GroupSummary& summary, Paint paint, const Cost& cost) {
  ++summary.nodes_by_paint[paint];
  summary.macs += static_cast<double>(cost.macs.value_or(0));
  summary.parameters += static_cast<double>(cost.parameters.value_or(0));
  summary.partial_macs |= !cost.macs;
  summary.partial_parameters |= !cost.parameters;
}

void add_nodes(Scene& scene, const Folding& folding, const std::vector<Cost>& costs) {
  const std::vector<Node>& nodes = scene.graph->nodes;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Paint paint = category_paint(nodes[id]);
    BoxId box = folding.is_flat() ? kNone : holder_of(scene, folding, folding.groups.group_of[id]);
    if (box != kNone && scene.boxes[box].kind == BoxKind::kGroup) {
      count_into(scene.summaries[scene.boxes[box].id], paint, costs[id]);
    } else {
      box = add_box(scene, BoxKind::kNode, id, nodes[id].auxiliary ? kNeutralPaint : paint, box);
    }
    scene.box_of_node.push_back(box);
  }
}

// Returns each value's output box, or kNone.
std::vector<BoxId> add_outputs(Scene& scene) {
  std::vector<BoxId> outputs(scene.graph->values.size(), kNone);
  for (const ValueId id : scene.graph->outputs) {
    if (outputs[id] != kNone) continue;
    outputs[id] = add_box(scene, BoxKind::kOutput, id, kTerminalPaint);
    if (scene.box_of_value[id] == kNone) scene.box_of_value[id] = outputs[id];
  }
  return outputs;
}

void add_link(Scene& scene, const Link& link) {
  const bool is_hidden = link.from == link.to && scene.boxes[link.from].kind == BoxKind::kGroup;
  if (!is_hidden) scene.links.push_back(link);
}

void link_values(Scene& scene, const std::vector<BoxId>& outputs) {
  const std::vector<Value>& values = scene.graph->values;
  std::vector<ValueId> last_received(scene.boxes.size(), kNone);
  for (ValueId id = 0; id < values.size(); ++id) {
    if (scene.is_row(id)) continue;
    const NodeId producer = values[id].producer;
    const BoxId from = producer == kNone ? scene.box_of_value[id] : scene.box_of_node[producer];
    for (const NodeId consumer : values[id].consumers) {
      const BoxId to = scene.box_of_node[consumer];
      if (last_received[to] != id) add_link(scene, {from, to, id});
      last_received[to] = id;
    }
    if (outputs[id] != kNone) add_link(scene, {from, outputs[id], id});
  }
}

void link_controls(Scene& scene) {
  const std::vector<Node>& nodes = scene.graph->nodes;
  std::vector<uint64_t> pairs;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    for (const NodeId before : nodes[id].control_inputs) {
      pairs.push_back(uint64_t{scene.box_of_node[before]} << 32 | scene.box_of_node[id]);
    }
  }
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  for (const uint64_t pair : pairs) {
    add_link(scene,
             {static_cast<BoxId>(pair >> 32), static_cast<BoxId>(pair), kNone, LinkKind::kControl});
  }
}

// The boxes are the inputs, the notice, the nodes and the outputs, in that order.
void link_in_order(Scene& scene, BoxId notice) {
  const auto last_node = static_cast<BoxId>(notice + scene.graph->nodes.size());
  for (BoxId box = 0; box < scene.boxes.size(); ++box) {
    if (box == notice) continue;
    const BoxId from = box < notice ? box : std::min(box - 1, last_node);
    scene.links.push_back({from, std::max(box, notice), kNone, LinkKind::kOrder});
  }
}

std::string most_used_device(const Graph& graph) {
  NameIndex indexes;
  std::vector<uint32_t> counts;
  uint32_t most = 0;
  std::string_view usual;
  for (const Node& node : graph.nodes) {
    if (node.device.empty()) continue;
    const uint32_t index = indexes.insert(node.device, static_cast<uint32_t>(counts.size()));
    if (index == counts.size()) counts.push_back(0);
    if (++counts[index] <= most) continue;
    most = counts[index];
    usual = node.device;
  }
  return std::string(usual);
}

}  // namespace

void outline(Scene& scene, const Folding& folding, const std::vector<Cost>& costs) {
  const Graph& graph = *scene.graph;
  scene.box_of_value.assign(graph.values.size(), kNone);
  scene.box_of_group.assign(folding.folds.size(), kNone);
  scene.summaries.resize(folding.folds.size());
  scene.usual_device = most_used_device(graph);

  add_sources(scene);
  const bool needs_notice = graph.order_only || graph.nodes.empty();
  const BoxId notice = needs_notice ? add_box(scene, BoxKind::kNotice, 0, kNeutralPaint) : kNone;
  add_nodes(scene, folding, costs);
  const std::vector<BoxId> outputs = add_outputs(scene);

  if (graph.order_only) {
    link_in_order(scene, notice);
  } else {
    link_values(scene, outputs);
    link_controls(scene);
  }
}

}  // namespace netloupe::scene
