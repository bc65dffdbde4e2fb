#include "scene/box_text.h"

#include "io/text.h"
#include "scene/font.h"
#include "scene/op_summary.h"
#include "scene/value_text.h"

namespace netloupe::scene {
namespace {

constexpr size_t kMostRows = 12;  // Of each kind.
constexpr size_t kLongestEndName = 41;
constexpr size_t kMostMemberCells = 128;

Row& add_row(BoxText& text, RowKind kind, std::string_view left, std::string_view right = {},
             uint32_t id = kNone) {
  const bool is_centred = kind <= RowKind::kDetail || kind == RowKind::kActivation;
  return text.rows.emplace_back(kind, shown_text(left, is_centred ? kLongestName : kLongestCell),
                                shown_text(right, kLongestCell), id);
}

// Counts the rows of one kind, and says how many didn't fit.
class RowLimit {
 public:
  // Counts a row, and says whether to add it.
  bool has_room() { return ++count_ <= kMostRows; }
  void finish(BoxText& text) const {
    if (count_ <= kMostRows) return;
    add_row(text, RowKind::kAttribute, cat("and ", count_text(count_ - kMostRows), " more"));
  }

 private:
  size_t count_ = 0;
};

std::string nodes_text(size_t count) {
  return cat(count_text(count), count == 1 ? " node" : " nodes");
}

// A model without its weights may know of one only that it exists.
bool is_worth_a_row(const Value& weight) {
  const auto is_unknown = [](const Dim& dim) { return dim.is_unknown(); };
  const bool has_data = weight.tensor && weight.tensor->unavailable.empty();
  return has_data || !weight.shape || weight.shape->empty() ||
         !std::ranges::all_of(*weight.shape, is_unknown);
}

// The parameters are left out where the title tells them.
void add_weights(BoxText& text, const Scene& scene, NodeId user, bool with_parameters) {
  RowLimit limit;
  for (const Port& port : scene.graph->nodes[user].inputs) {
    if (port.implicit) continue;
    for (const ValueId id : port.values) {
      if (!scene.is_row(id) || !is_worth_a_row(scene.graph->values[id])) continue;
      if (!with_parameters && scene.op_of(user).role_of(id) == ops::OperandRole::kParameter)
        continue;
      if (!limit.has_room()) continue;
      const Value& value = scene.graph->values[id];
      add_row(text, RowKind::kWeight, port.name.empty() ? value.name : port.name,
              weight_text(value), id)
          .is_inferred = value.inferred;
    }
  }
  limit.finish(text);
}

void add_weights(BoxText& text, const Scene& scene, const simplify::Box& layer) {
  RowLimit limit;
  for (const simplify::Weight& weight : Scene::shown_weights(layer)) {
    if (!is_worth_a_row(scene.graph->values[weight.stored]) || !limit.has_room()) continue;
    add_row(text, RowKind::kWeight, weight.name, weight_text(scene, weight), weight.stored);
  }
  limit.finish(text);
}

void add_attributes(BoxText& text, const Node& node) {
  RowLimit limit;
  for (const Attribute& attribute : node.attributes) {
    const bool is_in_band =
        node.activations.size() == 1 && attribute.value.as_text() == node.activations[0];
    if (attribute.role != Role::kOrdinary || is_in_band || !limit.has_room()) continue;
    add_row(text, RowKind::kAttribute, attribute.name,
            datum_text(attribute.value, kLongestCell - 6));
  }
  limit.finish(text);
}

void add_subgraphs(BoxText& text, const Scene& scene, const Node& node) {
  RowLimit limit;
  for (const SubgraphLink& link : node.subgraphs) {
    if (link.graph == kNone || !limit.has_room()) continue;
    add_row(text, RowKind::kSubgraph, link.role,
            nodes_text(scene.model->graphs[link.graph].nodes.size()) + " ›", link.graph);
  }
  limit.finish(text);
}

void describe_node(BoxText& text, const Scene& scene, NodeId id) {
  const Node& node = scene.graph->nodes[id];
  const simplify::Box* layer = scene.drawn_layer(id);
  const std::string_view title = layer ? layer->label : node.title();
  add_row(text, RowKind::kTitle, scene.graph->order_only ? cat(id + 1, ". ", title) : cat(title));
  const bool is_pattern = layer && layer->is_pattern;
  const OpSummary summary =
      is_pattern ? OpSummary{} : summarize_op(*scene.graph, node, scene.op_of(id));
  // In the simplified graph, the label below a reshape says enough.
  const bool is_redundant = layer && layer->op == ops::Op::kReshape && scene.options.shapes;
  if (!is_redundant) text.rows[0].right = printable(summary.text);
  for (const NodeId each : layer ? std::span(layer->nodes) : std::span<const NodeId>(&id, 1)) {
    const std::string& device = scene.graph->nodes[each].device;
    if (!device.empty() && device != scene.usual_device)
      text.exception.text = shown_text(device, kLongestCell);
  }
  if (layer && layer->nodes.size() > 1) text.more.text = cat("+", layer->nodes.size() - 1);

  if (scene.options.names && !node.name.empty()) add_row(text, RowKind::kDetail, node.name);
  if (scene.options.weights && layer) add_weights(text, scene, *layer);
  if (scene.options.weights && !layer) add_weights(text, scene, id, !summary.covers_parameters);
  if (scene.options.attributes && !is_pattern) add_attributes(text, node);
  add_subgraphs(text, scene, node);
  const std::vector<std::string>& activations = layer ? layer->activations : node.activations;
  if (!activations.empty()) add_row(text, RowKind::kActivation, join(activations, " · "));
}

void describe_terminal(BoxText& text, const Scene& scene, const Box& box) {
  const Value& value = scene.graph->values[box.id];
  std::string title = value.name;
  if (title.empty()) title = box.kind == BoxKind::kOutput ? "output" : "input";
  title = shown_text(box.values > 1 ? view::without_numbers(title) : title, kLongestEndName);
  if (box.values > 1) title += cat(" ×", box.values);
  add_row(text, RowKind::kTitle, title);
  if (!scene.options.shapes) return;
  const std::string detail = cat(value.type_text(), " ", short_shape_text(value));
  if (detail != " ") add_row(text, RowKind::kDetail, trim(detail)).is_inferred = value.inferred;
}

void add_cost(BoxText& text, const char* name, CostSum cost) {
  if (cost.sum == 0) return;
  add_row(text, RowKind::kAttribute, name,
          cat(cost.is_partial ? "≥ " : "", overlay::rounded_count_text(cost.sum)));
}

void add_output_shape(BoxText& text, const Scene& scene, NodeId last) {
  const simplify::Box* layer = scene.folding.hierarchy->layer_of(last);
  const std::vector<ValueId> outputs = layer ? layer->outputs : scene.graph->nodes[last].results();
  if (outputs.empty() || outputs[0] == kNone || !scene.graph->values[outputs[0]].shape) return;
  const Value& output = scene.graph->values[outputs[0]];
  Row& row = add_row(text, RowKind::kAttribute, "output");
  row.right = shown_text(short_shape_text(output), kLongestName);
  row.is_inferred = output.inferred;
}

void add_members(BoxText& text, const Scene& scene, const view::Group& stack) {
  const auto differing = std::ranges::count_if(
      stack.members, [&](GroupId member) { return scene.group(member).differs; });
  if (stack.sizes_vary) text.exception.text = "sizes vary";
  if (differing > 0 && !stack.sizes_vary)
    text.exception.text = cat(differing, differing == 1 ? " differs" : " differ");
  if (stack.members.size() <= kMostMemberCells) add_row(text, RowKind::kMembers, {});
}

void describe_group(BoxText& text, const Scene& scene, GroupId id) {
  const view::Group& group = scene.group(id);
  add_row(text, RowKind::kTitle, group.title);
  add_row(text, RowKind::kDetail,
          cat(group.contents, group.contents.empty() ? "" : " · ", nodes_text(group.node_count)));
  add_cost(text, "parameters", scene.summaries[id].parameters);
  add_cost(text, "MACs", scene.summaries[id].macs);
  if (scene.options.shapes) add_output_shape(text, scene, group.last_node);
  if (group.differs) text.exception.text = "differs";
  if (group.kind == view::GroupKind::kStack) add_members(text, scene, group);
  add_row(text, RowKind::kMix, {});
}

void describe_tab(BoxText& text, const Scene& scene, GroupId id) {
  const view::Group& group = scene.group(id);
  const bool is_layer = group.kind == view::GroupKind::kLayer;
  add_row(text, RowKind::kTitle,
          is_layer ? scene.folding.hierarchy->layer_of(group.last_node)->label : group.title);
}

void describe_notice(BoxText& text, const Graph& graph) {
  if (graph.nodes.empty()) {
    add_row(text, RowKind::kTitle, "This graph has no nodes");
  } else {
    add_row(text, RowKind::kTitle, "Layers in execution order");
    add_row(text, RowKind::kDetail, "The file doesn't say how they are connected");
  }
}

}  // namespace

BoxText describe_box(const Scene& scene, BoxId box) {
  const Box& subject = scene.boxes[box];
  BoxText text;
  text.rows.reserve(4);
  switch (subject.kind) {
    case BoxKind::kNode: describe_node(text, scene, subject.id); break;
    case BoxKind::kGroup: describe_group(text, scene, subject.id); break;
    case BoxKind::kFrame:
    case BoxKind::kTab: describe_tab(text, scene, subject.id); break;
    case BoxKind::kNotice: describe_notice(text, *scene.graph); break;
    default: describe_terminal(text, scene, subject);
  }
  return text;
}

}  // namespace netloupe::scene
