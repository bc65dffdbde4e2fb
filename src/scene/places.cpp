#include "scene/places.h"

#include <cmath>

#include "scene/descriptions.h"
#include "scene/hit_test.h"

namespace netloupe::scene {
namespace {

constexpr double kMargin = 32;
constexpr double kStartMargin = 52;  // In pixels: clear of the controls that float at the top.
constexpr double kLeastWholeScale = 0.62;
constexpr double kLeastOpeningScale = 0.8;
constexpr double kFirstReach = 64;

// Swaps x and y in a horizontal scene, so that y runs along the flow.
Rect upright(const Scene& scene, const Rect& rect) {
  return scene.is_horizontal() ? Rect{rect.y, rect.x, rect.height, rect.width} : rect;
}

// The first of the topmost inputs, or else of the topmost boxes.
Rect starting_rect(const Scene& scene) {
  Rect best = upright(scene, scene.rects[0]);
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    const Rect rect = upright(scene, scene.rects[id]);
    if (scene.boxes[id].kind == scene.boxes[0].kind && rect.y < best.y) best = rect;
  }
  return best;
}

// The screen and the result are upright.
api::SceneCamera camera_at_start(const Scene& scene, Size screen) {
  const Rect start = starting_rect(scene);
  const double across = std::max(scene.size.width, scene.size.height);
  const Rect first_screen{0, start.y + 1, across, screen.height / kLeastOpeningScale};
  Rect band = start;
  for (const BoxId id : scene.boxes_in(upright(scene, first_screen))) {
    band = united(band, upright(scene, scene.rects[id]));
  }
  const double scale =
      std::clamp(screen.width / (band.width + 2 * kMargin), kLeastOpeningScale, 1.0);
  // As near to centring the start as is possible without showing emptiness beside the band.
  const double slack = std::max((band.width - screen.width / scale) / 2 + kMargin, 0.0);
  const double x = std::clamp(start.center().x, band.center().x - slack, band.center().x + slack);
  return {x, start.y + (screen.height / 2 - kStartMargin) / scale, scale};
}

api::BoxLocation locate_box(const Scene& scene, BoxId id, Target target) {
  const Box& box = scene.boxes[id];
  api::BoxLocation location{.rect = scene.rects[id],
                            .anchor_point = anchor_point(scene, id),
                            .hidden = scene.group_hiding(target) != kNone,
                            .text = spoken_text(scene, id)};
  if (target.kind != TargetKind::kNothing) location.target = target;
  if (box.frame != kNone) location.enclosing_group = scene.boxes[box.frame].id;
  if (box.folded != kNone) location.folded_group = box.folded;
  if (box.kind == BoxKind::kNode && !scene.graph->nodes[box.id].subgraphs.empty()) {
    const GraphId subgraph = scene.graph->nodes[box.id].subgraphs[0].graph;
    if (subgraph != kNone) location.subgraph = subgraph;
  }
  return location;
}

}  // namespace

api::ScenePoint anchor_point(const Scene& scene, BoxId box) {
  const Rect& rect = scene.rects[box];
  if (scene.is_horizontal()) return {rect.x, rect.center().y};
  return {rect.center().x, rect.y};
}

api::SceneCamera opening_camera(const Scene& scene, Size screen) {
  const double whole = std::min(screen.width / (scene.size.width + 2 * kMargin),
                                screen.height / (scene.size.height + 2 * kMargin));
  if (whole >= kLeastWholeScale) {
    return {scene.size.width / 2, scene.size.height / 2, std::min(whole, 1.0)};
  }
  if (!scene.is_horizontal()) return camera_at_start(scene, screen);
  const api::SceneCamera camera = camera_at_start(scene, {screen.height, screen.width});
  return {camera.y, camera.x, camera.scale};
}

std::optional<api::BoxLocation> location_of(const Scene& scene, Target target) {
  const BoxId box = scene.box_of(target);
  if (box == kNone) return std::nullopt;
  return locate_box(scene, box, target);
}

std::optional<api::BoxLocation> location_of(const Scene& scene, BoxId box) {
  if (box == kNone) return std::nullopt;
  return locate_box(scene, box, scene.boxes[box].target());
}

Target anchor_in(const Scene& scene, const Rect& view, Target selection) {
  const BoxId selected = scene.box_of(selection);
  if (selected != kNone && scene.rects[selected].touches(view)) return selection;
  // A view of the graph's start stays one.
  Point wanted = view.center();
  if (scene.is_horizontal() && view.x <= 0) wanted.x = 0;
  if (!scene.is_horizontal() && view.y <= 0) wanted.y = 0;
  // Every scene has a box.
  BoxId nearest = kNone;
  for (double reach = kFirstReach; nearest == kNone; reach *= 2)
    nearest = nearest_box(scene, wanted, reach);
  const Target target = scene.boxes[nearest].target();
  if (target.kind != TargetKind::kGroup) return target;

  // A group is gone once the graph is drawn flat, but its first node is not.
  return {TargetKind::kNode, scene.group(target.id).first_node};
}

BoxId far_end(const Scene& scene, ValueId value, const Rect& view) {
  const Point point = view.center();
  const auto away = [&](BoxId box) { return distance(scene.rects[box].center(), point); };
  BoxId farthest = kNone;
  for (const Link& link : scene.links) {
    if (link.value != value) continue;
    const bool sees_source = scene.rects[link.from].touches(view);
    if (!sees_source && away(link.to) < away(link.from)) return link.from;
    if (farthest == kNone || away(link.to) > away(farthest)) farthest = link.to;
  }
  return farthest;
}

}  // namespace netloupe::scene
