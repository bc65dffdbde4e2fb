// Decides which boxes a graph has, given which of its groups are folded.
#include "io/text.h"
#include "model/builder.h"
#include "view/graph_view.h"
#include "view/links.h"

namespace netloupe::view {
namespace {

constexpr uint32_t kFewestSharingEnds = 3;

BoxId add_box(GraphView& view, const Box& box) {
  view.boxes.push_back(box);
  return static_cast<BoxId>(view.boxes.size() - 1);
}

// The outermost folded group around a node, if that is a block or a stack; else kNone.
GroupId block_hiding(const GraphView& view, NodeId node) {
  GroupId found = kNone;
  for (GroupId group = view.folding.hierarchy->groups.group_of[node]; group != kNone;
       group = view.group(group).parent) {
    const bool is_block = view.group(group).kind != GroupKind::kLayer;
    if (is_block && view.folding.folds[group] == Fold::kFolded) found = group;
  }
  return found;
}

// The folded block that makes an output, or that is the last to use an input; else kNone.
GroupId owner_of_end(const GraphView& view, ValueId id, BoxKind kind) {
  const Value& value = view.graph->values[id];
  NodeId node = value.producer;
  if (kind == BoxKind::kInput && !value.consumers.empty()) node = value.consumers.back();
  return node == kNone ? kNone : block_hiding(view, node);
}

// Adds the inputs or the outputs, and returns each value's box. Those that belong to one folded
// block and differ only by a number share a box, as the caches of a language model's layers do.
std::vector<BoxId> add_ends(GraphView& view, const std::vector<ValueId>& ends, BoxKind kind) {
  NameIndex families;
  std::vector<uint32_t> family_of(ends.size(), kNone);
  std::vector<uint32_t> sizes(ends.size());
  std::vector<GroupId> owners(ends.size(), kNone);
  for (uint32_t index = 0; index < ends.size() && view.folding.hierarchy->has_blocks; ++index) {
    owners[index] = owner_of_end(view, ends[index], kind);
    if (owners[index] == kNone) continue;
    const Value& value = view.graph->values[ends[index]];
    const std::string key = cat(owners[index], " ", without_numbers(value.name), " ",
                                value.type_text(), value.shape ? shape_text(*value.shape) : "");
    family_of[index] = families.insert(key, index);
    ++sizes[family_of[index]];
  }

  std::vector<BoxId> boxes(view.graph->values.size(), kNone);
  for (uint32_t index = 0; index < ends.size(); ++index) {
    const ValueId id = ends[index];
    if (boxes[id] != kNone) continue;
    const uint32_t family = family_of[index];
    if (family == kNone || sizes[family] < kFewestSharingEnds) {
      boxes[id] = add_box(view, {kind, id});
    } else if (family == index) {
      boxes[id] = add_box(view, {kind, id, kNone, owners[index], sizes[family]});
    } else {
      boxes[id] = boxes[ends[family]];
    }
    if (view.box_of_value[id] == kNone) view.box_of_value[id] = boxes[id];
  }
  return boxes;
}

void add_captured(GraphView& view) {
  for (ValueId id = 0; id < view.graph->values.size(); ++id) {
    const Value& value = view.graph->values[id];
    if (!value.captured || value.constant || !view.is_row(id)) continue;
    view.box_of_value[id] = add_box(view, {BoxKind::kCaptured, id});
  }
}

BoxId add_group_box(GraphView& view, GroupId id, BoxId frame) {
  const Group& group = view.group(id);
  if (view.folding.folds[id] == Fold::kOpen) {
    const BoxId own_frame = add_box(view, {BoxKind::kFrame, id, frame});
    add_box(view, {BoxKind::kTab, id, own_frame});
    return own_frame;
  }
  if (group.kind == GroupKind::kLayer)
    return add_box(view, {BoxKind::kNode, group.last_node, frame, id});
  return add_box(view, {BoxKind::kGroup, id, frame, id});
}

// Returns the frame or the folded group that takes a group's members, or kNone. Groups get their
// boxes when their first node does, which keeps the boxes in the file's order.
BoxId holder_of(GraphView& view, GroupId innermost, std::vector<GroupId>& unseen) {
  BoxId holder = kNone;
  for (GroupId group = innermost; group != kNone && holder == kNone;
       group = view.group(group).parent) {
    holder = view.box_of_group[group];
    if (holder == kNone && view.folding.folds[group] != Fold::kDissolved) unseen.push_back(group);
  }
  for (; !unseen.empty(); unseen.pop_back()) {
    if (holder == kNone || view.boxes[holder].kind == BoxKind::kFrame) {
      holder = add_group_box(view, unseen.back(), holder);
    }
    view.box_of_group[unseen.back()] = holder;
  }
  return holder;
}

void add_nodes(GraphView& view) {
  const std::vector<GroupId>& group_of = view.folding.hierarchy->groups.group_of;
  std::vector<GroupId> unseen;
  view.box_of_node.assign(group_of.size(), kNone);
  for (NodeId id = 0; id < group_of.size(); ++id) {
    // A layer stands where its main node does, since exporters list all weights' nodes first.
    const simplify::Box* layer = view.folding.hierarchy->layer_of(id);
    if (layer && layer->main != id && view.folding.folds[group_of[id]] == Fold::kFolded) continue;
    const BoxId holder = holder_of(view, group_of[id], unseen);
    const bool is_hidden = holder != kNone && view.boxes[holder].kind != BoxKind::kFrame;
    view.box_of_node[id] = is_hidden ? holder : add_box(view, {BoxKind::kNode, id, holder});
  }
  for (NodeId id = 0; id < group_of.size(); ++id) {
    if (view.box_of_node[id] == kNone) view.box_of_node[id] = view.box_of_group[group_of[id]];
  }
}

}  // namespace

std::string without_numbers(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !text.ends_with('*')) text += is_digit ? '*' : letter;
  }
  return text;
}

GraphView build_view(const Model& model, GraphId graph_id, const Folding& folding) {
  const Graph& graph = model.graphs[graph_id];
  GraphView view{&model, &graph, graph_id, folding};
  view.box_of_value.assign(graph.values.size(), kNone);
  view.box_of_group.assign(folding.folds.size(), kNone);

  add_ends(view, graph.inputs, BoxKind::kInput);
  add_captured(view);
  const bool needs_notice = graph.order_only || graph.nodes.empty();
  const BoxId notice = needs_notice ? add_box(view, {BoxKind::kNotice}) : kNone;
  add_nodes(view);
  const std::vector<BoxId> outputs = add_ends(view, graph.outputs, BoxKind::kOutput);

  if (graph.order_only) {
    link_in_order(view, notice);
  } else {
    link_values(view, outputs);
    link_controls(view);
  }
  return view;
}

}  // namespace netloupe::view
