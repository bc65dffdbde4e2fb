#include "scene/emphasis.h"

#include <utility>

namespace netloupe::scene {
namespace {

bool is_trace(const api::Highlight& highlight) {
  return highlight.mode == api::HighlightMode::kTrace;
}

void raise(Emphasis& emphasis, Emphasis to) { emphasis = std::max(emphasis, to); }

// The lines from a link's source to its target, but not the trunk's other branches.
void raise_route(const Scene& scene, Emphases& emphases, uint32_t line, Emphasis to) {
  for (; line != kNone && emphases.lines[line] < to; line = scene.lines[line].parent) {
    emphases.lines[line] = to;
  }
}

// A match must show even where its row is hidden, or its edge lies within a folded group.
void match_holders(const Scene& scene, Emphases& emphases, ValueId id) {
  const Value& value = scene.graph->values[id];
  const BoxId source = value.producer == kNone ? kNone : scene.box_of_node[value.producer];
  for (const NodeId consumer : value.consumers) {
    const BoxId box = scene.box_of_node[consumer];
    if (scene.is_row(id) || box == source) raise(emphases.boxes[box], Emphasis::kMatched);
  }
}

void apply_highlight(const Scene& scene, Emphases& emphases, const api::Highlight& highlight) {
  const Emphasis marked = is_trace(highlight) ? Emphasis::kPlain : Emphasis::kMatched;
  for (const int64_t node : highlight.nodes) {
    if (node < 0 || std::cmp_greater_equal(node, scene.box_of_node.size())) continue;
    emphases.boxes[scene.box_of_node[static_cast<NodeId>(node)]] = marked;
  }
  for (const int64_t value : highlight.values) {
    if (value < 0 || std::cmp_greater_equal(value, emphases.values.size())) continue;
    emphases.values[static_cast<ValueId>(value)] = marked;
    if (!is_trace(highlight)) match_holders(scene, emphases, static_cast<ValueId>(value));
  }
}

void apply_to_boxes(const Scene& scene, Emphases& emphases, Target selection) {
  for (ValueId value = 0; value < scene.box_of_value.size(); ++value) {
    const BoxId box = scene.box_of_value[value];
    if (box == kNone) continue;
    raise(emphases.boxes[box], emphases.values[value]);
    // The first of several inputs or outputs in one box carries their edge.
    raise(emphases.values[scene.boxes[box].id], emphases.values[value]);
  }
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    const Box& box = scene.boxes[id];
    if (box.kind == BoxKind::kOutput) raise(emphases.boxes[id], emphases.values[box.id]);
    if (box.kind > BoxKind::kGroup) emphases.boxes[id] = Emphasis::kPlain;
  }
  if (selection.kind == TargetKind::kNode) {
    emphases.boxes[scene.box_of_node[selection.id]] = Emphasis::kSelected;
  }
}

void apply_to_lines(const Scene& scene, Emphases& emphases, Target selection) {
  const BoxId selected =
      selection.kind == TargetKind::kNode ? scene.box_of_node[selection.id] : kNone;
  for (uint32_t line = 0; line < scene.lines.size(); ++line) {
    if (!scene.lines[line].arrives) continue;
    const Link& link = scene.links[scene.lines[line].link];
    Emphasis emphasis = link.value == kNone ? std::min(emphases.boxes[link.from], Emphasis::kPlain)
                                            : emphases.values[link.value];
    if (emphasis == Emphasis::kPlain) emphasis = std::min(emphasis, emphases.boxes[link.to]);
    // In a trace, the selected node's other side stays dim.
    const bool is_selected_end = link.from == selected || link.to == selected;
    if (is_selected_end && emphasis != Emphasis::kDimmed) emphasis = Emphasis::kSelected;
    raise_route(scene, emphases, line, emphasis);
  }
}

}  // namespace

Emphases emphasize(const Scene& scene, const api::Highlight& highlight, Target selection) {
  const Emphasis rest = is_trace(highlight) ? Emphasis::kDimmed : Emphasis::kPlain;
  Emphases emphases;
  emphases.boxes.assign(scene.boxes.size(), rest);
  emphases.lines.assign(scene.lines.size(), rest);
  emphases.values.assign(scene.graph->values.size(), rest);

  apply_highlight(scene, emphases, highlight);
  if (selection.kind == TargetKind::kValue) emphases.values[selection.id] = Emphasis::kSelected;
  apply_to_boxes(scene, emphases, selection);
  apply_to_lines(scene, emphases, selection);
  return emphases;
}

}  // namespace netloupe::scene
