#include "view/graph_view.h"

#include <algorithm>

#include "analysis/infer.h"

namespace netloupe::view {
namespace {

BoxId box_showing_value(const GraphView& view, ValueId id) {
  const Value& value = view.graph->values[id];
  if (view.box_of_value[id] != kNone) return view.box_of_value[id];
  if (value.producer != kNone) return view.box_of_node[value.producer];
  return value.consumers.empty() ? kNone : view.box_of_node[value.consumers[0]];
}

bool shows_value(const GraphView& view, const Box& box, ValueId id) {
  if (box.target().kind == TargetKind::kValue) return box.values == 1;
  if (!view.is_row(id)) {
    return std::ranges::any_of(view.links, [&](const Link& link) { return link.value == id; });
  }
  const simplify::Box* layer = box.kind == BoxKind::kNode ? view.drawn_layer(box.id) : nullptr;
  return layer &&
         std::ranges::any_of(GraphView::shown_weights(*layer),
                             [&](const simplify::Weight& weight) { return weight.stored == id; });
}

}  // namespace

Target Box::target() const {
  switch (kind) {
    case BoxKind::kNode: return {TargetKind::kNode, id};
    case BoxKind::kInput:
    case BoxKind::kCaptured:
    case BoxKind::kOutput: return {TargetKind::kValue, id};
    case BoxKind::kGroup:
    case BoxKind::kFrame:
    case BoxKind::kTab: return {TargetKind::kGroup, id};
    case BoxKind::kNotice: break;
  }
  return {};
}

const ops::CanonicalOp& GraphView::op_of(NodeId node) const {
  return canonical_ops(*model, graph_id)[node];
}

const simplify::Box* GraphView::drawn_layer(NodeId node) const {
  const simplify::Box* layer = folding.hierarchy->layer_of(node);
  const bool is_opened =
      layer && layer->nodes.size() > 1 && boxes[box_of_node[node]].folded == kNone;
  return is_opened ? nullptr : layer;
}

std::vector<simplify::Weight> GraphView::shown_weights(const simplify::Box& layer) {
  // A normalisation would bury a convolution's weights under four more.
  constexpr size_t kMostWeightsOfAllNodes = 3;
  std::vector<simplify::Weight> weights = layer.weights;
  if (!layer.is_pattern && weights.size() > kMostWeightsOfAllNodes) {
    std::erase_if(weights,
                  [&](const simplify::Weight& weight) { return weight.user != layer.main; });
  }
  return weights;
}

bool GraphView::is_row(ValueId value) const {
  const BoxId box = box_of_value[value];
  return graph->values[value].producer == kNone &&
         (box == kNone || boxes[box].kind == BoxKind::kOutput);
}

BoxId GraphView::box_of(Target target) const {
  switch (target.kind) {
    case TargetKind::kNode: return target.id < box_of_node.size() ? box_of_node[target.id] : kNone;
    case TargetKind::kValue:
      return target.id < box_of_value.size() ? box_showing_value(*this, target.id) : kNone;
    case TargetKind::kGroup:
      return target.id < box_of_group.size() ? box_of_group[target.id] : kNone;
    case TargetKind::kNothing: break;
  }
  return kNone;
}

GroupId GraphView::group_hiding(Target target) const {
  const BoxId id = box_of(target);
  if (id == kNone) return kNone;
  const Box& box = boxes[id];
  if (box.folded == kNone) return kNone;
  switch (target.kind) {
    case TargetKind::kValue: return shows_value(*this, box, target.id) ? kNone : box.folded;
    case TargetKind::kGroup: return box.folded == target.id ? kNone : box.folded;
    default: return box.target() == target ? kNone : box.folded;
  }
}

}  // namespace netloupe::view
