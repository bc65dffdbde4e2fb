#include "scene/places.h"

#include <cmath>
#include <limits>

#include "scene/face.h"

namespace netloupe::scene {
namespace {

constexpr double kMargin = 32;
constexpr double kStartMargin = 52;  // In pixels: clear of the controls that float at the top.
constexpr double kLeastWholeScale = 0.62;
constexpr double kLeastOpeningScale = 0.8;
constexpr double kFar = std::numeric_limits<double>::infinity();

Rect transposed(const Rect& rect) { return {rect.y, rect.x, rect.height, rect.width}; }

// The first of the topmost inputs, or else of the topmost boxes.
Rect starting_rect(const std::vector<Box>& boxes) {
  const Box* best = boxes.data();
  for (const Box& box : boxes) {
    if (box.kind == boxes[0].kind && box.rect.y < best->rect.y) best = &box;
  }
  return best->rect;
}

// For a scene that runs downwards.
Camera camera_at_start(const std::vector<Box>& boxes, Size screen) {
  const Rect start = starting_rect(boxes);
  const double depth = screen.height / kLeastOpeningScale;
  Rect band = start;
  for (const Box& box : boxes) {
    if (box.rect.y < start.y + depth && box.rect.bottom() > start.y) band = united(band, box.rect);
  }
  const double scale =
      std::clamp(screen.width / (band.width + 2 * kMargin), kLeastOpeningScale, 1.0);
  // As near to centring the start as is possible without showing emptiness beside the band.
  const double slack = std::max((band.width - screen.width / scale) / 2 + kMargin, 0.0);
  const double x = std::clamp(start.center().x, band.center().x - slack, band.center().x + slack);
  return {{x, start.y + (screen.height / 2 - kStartMargin) / scale}, scale};
}

double distance_to_rect(const Rect& rect, Point point) {
  return distance(point, {std::clamp(point.x, rect.x, rect.right()),
                          std::clamp(point.y, rect.y, rect.bottom())});
}

BoxId nearest_box(const Scene& scene, Point point, double reach) {
  BoxId nearest = kNone;
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    if (scene.boxes[id].kind == BoxKind::kFrame) continue;
    const double away = distance_to_rect(scene.boxes[id].rect, point);
    if (away > reach) continue;
    nearest = id;
    reach = away;
  }
  return nearest;
}

Hit hit_in_box(const Scene& scene, BoxId id, Point point) {
  const Box& box = scene.boxes[id];
  Hit hit{box.target()};
  const double depth = point.y - box.rect.y;
  for (const Strip& strip : face_of(scene, id).strips) {
    if (depth < strip.top || depth >= strip.top + strip.height) continue;
    if (strip.kind == StripKind::kWeight) hit.target = {TargetKind::kValue, strip.id};
    if (strip.kind == StripKind::kSubgraph) hit.subgraph = strip.id;
  }
  return hit;
}

ValueId value_at(const Scene& scene, Point point, double reach) {
  for (const Label& label : scene.labels) {
    if (label.rect.contains(point)) return label.value;
  }
  const Rect near = Rect{point.x, point.y}.grown(reach);
  ValueId nearest = kNone;
  double least = kFar;
  std::vector<Curve> specks;
  for (const Line& line : scene.lines) {
    if (!line.bounds.touches(near) || scene.links[line.link].value == kNone) continue;
    specks.clear();
    for (uint32_t first = 0; first + 3 < line.point_count; first += 3) {
      clip_curve(scene.curve(line, first), near, reach / 2, specks);
    }
    for (const Curve& speck : specks) {
      if (distance(speck[0], point) >= least) continue;
      least = distance(speck[0], point);
      nearest = scene.links[line.link].value;
    }
  }
  return nearest;
}

BoxId box_of_value(const Scene& scene, ValueId id) {
  const Value& value = scene.graph->values[id];
  if (scene.box_of_value[id] != kNone) return scene.box_of_value[id];
  if (value.producer != kNone) return scene.box_of_node[value.producer];
  return value.consumers.empty() ? kNone : scene.box_of_node[value.consumers[0]];
}

}  // namespace

Camera opening_camera(const Scene& scene, Size screen) {
  const double whole = std::min(screen.width / (scene.size.width + 2 * kMargin),
                                screen.height / (scene.size.height + 2 * kMargin));
  if (whole >= kLeastWholeScale) {
    return {{scene.size.width / 2, scene.size.height / 2}, std::min(whole, 1.0)};
  }
  if (!scene.options.horizontal) return camera_at_start(scene.boxes, screen);
  std::vector<Box> turned = scene.boxes;
  for (Box& box : turned) box.rect = transposed(box.rect);
  const Camera camera = camera_at_start(turned, {screen.height, screen.width});
  return {{camera.center.y, camera.center.x}, camera.scale};
}

BoxId box_of(const Scene& scene, Target target) {
  switch (target.kind) {
    case TargetKind::kNode:
      return target.id < scene.box_of_node.size() ? scene.box_of_node[target.id] : kNone;
    case TargetKind::kValue:
      return target.id < scene.box_of_value.size() ? box_of_value(scene, target.id) : kNone;
    case TargetKind::kGroup:
      return target.id < scene.box_of_group.size() ? scene.box_of_group[target.id] : kNone;
    case TargetKind::kNothing: break;
  }
  return kNone;
}

Point foothold(const Scene& scene, BoxId box) {
  const Rect& rect = scene.boxes[box].rect;
  return scene.options.horizontal ? Point{rect.x, rect.center().y} : Point{rect.center().x, rect.y};
}

Target anchor_in(const Scene& scene, const Rect& view, Target selection) {
  const BoxId selected = box_of(scene, selection);
  if (selected != kNone && scene.boxes[selected].rect.touches(view)) return selection;
  // A view of the graph's start stays one.
  Point wanted = view.center();
  if (scene.options.horizontal && view.x <= 0) wanted.x = 0;
  if (!scene.options.horizontal && view.y <= 0) wanted.y = 0;
  const BoxId nearest = nearest_box(scene, wanted, kFar);
  if (nearest == kNone) return {};
  const Target target = scene.boxes[nearest].target();
  if (target.kind != TargetKind::kGroup) return target;

  // A group is gone once the graph is drawn flat, but its first node is not.
  for (NodeId node = 0; node < scene.box_of_node.size(); ++node) {
    if (scene.box_of_node[node] >= nearest) return {TargetKind::kNode, node};
  }
  return {};
}

Hit hit_at(const Scene& scene, Point point, double reach) {
  const BoxId under = nearest_box(scene, point, 0);
  if (under != kNone) return hit_in_box(scene, under, point);
  const ValueId value = value_at(scene, point, reach);
  if (value != kNone) return {.target = {TargetKind::kValue, value}, .is_edge = true};
  const BoxId beside = nearest_box(scene, point, reach);
  if (beside != kNone) return {scene.boxes[beside].target()};

  Hit hit;
  for (const Box& box : scene.boxes) {
    if (box.kind == BoxKind::kFrame && box.rect.contains(point)) hit.surround = box.id;
  }
  return hit;
}

BoxId far_end(const Scene& scene, ValueId value, const Rect& view) {
  const Point point = view.center();
  const auto away = [&](BoxId box) { return distance(scene.boxes[box].rect.center(), point); };
  BoxId farthest = kNone;
  for (const Link& link : scene.links) {
    if (link.value != value) continue;
    const bool sees_source = scene.boxes[link.from].rect.touches(view);
    if (!sees_source && away(link.to) < away(link.from)) return link.from;
    if (farthest == kNone || away(link.to) > away(farthest)) farthest = link.to;
  }
  return farthest;
}

}  // namespace netloupe::scene
