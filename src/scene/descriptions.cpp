#include "scene/descriptions.h"

#include "io/text.h"
#include "scene/font.h"
#include "scene/value_text.h"

namespace netloupe::scene {
namespace {

constexpr size_t kLongestSpokenName = 200;
constexpr size_t kMostListedNodes = 12;

std::string spoken_value(const Scene& scene, const char* role, ValueId id) {
  const Value& value = scene.graph->values[id];
  std::string text = cat(role, " ", shown_text(value.name, kLongestSpokenName));
  if (value.shape) text += cat(", ", value.type_text(), " ", shape_text(*value.shape));
  if (value.inferred) text += " (inferred)";
  if (const std::optional<LinearScale> scale = scale_of(scene, id)) text += ", " + scale->text();
  return text;
}

std::string layer_nodes_text(const Graph& graph, const simplify::Box& layer) {
  std::vector<std::string> titles;
  for (const NodeId node : layer.nodes) {
    if (titles.size() == kMostListedNodes) break;
    titles.push_back(shown_text(graph.nodes[node].title(), kLongestSpokenName));
  }
  return cat(count_text(layer.nodes.size()), " nodes: ", join(titles, ", "),
             layer.nodes.size() > titles.size() ? ", …" : "");
}

std::string spoken_group(const Scene& scene, GroupId id) {
  const view::Group& group = scene.group(id);
  if (group.kind == view::GroupKind::kLayer) {
    return layer_nodes_text(*scene.graph, *scene.folding.hierarchy->layer_of(group.last_node));
  }
  return cat("Group ", group.title, " of ", count_text(group.node_count), " nodes",
             group.differs ? ", which differs from the others" : "");
}

std::string spoken_subject(const Scene& scene, const Box& box) {
  const Graph& graph = *scene.graph;
  if (box.kind == BoxKind::kNotice) return "The layers follow in execution order";
  if (box.target().kind == TargetKind::kValue) {
    const std::string text =
        spoken_value(scene, box.kind == BoxKind::kOutput ? "Output" : "Input", box.id);
    return box.values == 1 ? text : cat(text, ", and ", box.values - 1, " like it");
  }
  if (box.kind != BoxKind::kNode) return spoken_group(scene, box.id);
  const Node& node = graph.nodes[box.id];
  const simplify::Box* layer = scene.drawn_layer(box.id);
  std::string text(trim(
      cat(layer ? layer->label : node.title(), " ", shown_text(node.name, kLongestSpokenName))));
  if (box.folded != kNone) text += cat(", holds ", scene.group(box.folded).node_count, " nodes");
  if (!node.device.empty()) text += cat(", on ", node.device);
  if (!node.subgraphs.empty()) text += ", has a subgraph";
  return text;
}

std::string group_tip(const Scene& scene, GroupId id) {
  const view::Group& group = scene.group(id);
  if (group.kind == view::GroupKind::kLayer) return spoken_group(scene, id);
  return view::path_of(scene.folding.hierarchy->groups, id) +
         (group.differs ? ": its operators or weights' shapes differ from the others'" : "");
}

}  // namespace

std::string tip_text(const Scene& scene, Target target) {
  switch (target.kind) {
    case TargetKind::kNode:
      return shown_text(scene.graph->nodes[target.id].name, kLongestSpokenName);
    case TargetKind::kValue: return std::string(trim(spoken_value(scene, "", target.id)));
    case TargetKind::kGroup: return group_tip(scene, target.id);
    case TargetKind::kNothing: break;
  }
  return {};
}

std::string spoken_text(const Scene& scene, BoxId box) {
  std::string subject = printable(spoken_subject(scene, scene.boxes[box]));
  if (scene.graph->order_only || scene.boxes[box].kind > BoxKind::kGroup) return subject;
  const uint32_t arriving = scene.links_arriving[box];
  return cat(subject, ", ", arriving, arriving == 1 ? " edge in, " : " edges in, ",
             scene.links_leaving[box], " out");
}

}  // namespace netloupe::scene
