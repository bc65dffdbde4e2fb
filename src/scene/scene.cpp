#include "scene/scene.h"

namespace netloupe::scene {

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

Curve Scene::curve(const Line& line, uint32_t first) const {
  const Point* start = &points[line.first_point + first];
  return {start[0], start[1], start[2], start[3]};
}

bool Scene::is_row(ValueId value) const {
  const BoxId box = box_of_value[value];
  return graph->values[value].producer == kNone &&
         (box == kNone || boxes[box].kind == BoxKind::kOutput);
}

Scene build_scene(const Model& model, GraphId graph, const Options& options, const Folding& folding,
                  const std::vector<Cost>& costs, const Datum& overlay) {
  Scene scene{.model = &model,
              .graph = &model.graphs[graph],
              .groups = &folding.groups,
              .options = options};
  outline(scene, folding, costs);
  apply_overlay(scene, overlay, costs);
  arrange(scene);
  return scene;
}

}  // namespace netloupe::scene
