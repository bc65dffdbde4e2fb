#include "scene/hit_test.h"

#include <cmath>

#include "io/text.h"
#include "scene/box_text.h"
#include "scene/descriptions.h"

namespace netloupe::scene {
namespace {

Rect around(Point point, double reach) { return Rect{point.x, point.y}.grown(reach); }

double distance_to_rect(const Rect& rect, Point point) {
  return distance(point, {std::clamp(point.x, rect.x, rect.right()),
                          std::clamp(point.y, rect.y, rect.bottom())});
}

api::Hit hit_on(const Scene& scene, Target target) {
  if (target.kind == TargetKind::kNothing) return {};
  return {.target = target, .tip = printable(tip_text(scene, target))};
}

GroupId member_at(const Scene& scene, BoxId stack, double x) {
  const std::vector<GroupId>& members = scene.group(scene.boxes[stack].id).members;
  const Rect& rect = scene.rects[stack];
  const auto count = static_cast<double>(members.size());
  const double place = count * (x - rect.x - kBoxPadding) / (rect.width - 2 * kBoxPadding);
  return members[static_cast<size_t>(std::clamp(place, 0.0, count - 1))];
}

api::Hit hit_in_box(const Scene& scene, BoxId id, Point point) {
  const Box& box = scene.boxes[id];
  const BoxText text = box_text(scene, id);
  const double depth = point.y - scene.rects[id].y;
  const bool is_at_end =
      text.more.width > 0 && point.x >= scene.rects[id].right() - text.more.width - 3;
  for (const Row& row : text.rows) {
    if (depth < row.top || depth >= row.top + row.height) continue;
    if (row.kind == RowKind::kTitle && is_at_end)
      return hit_on(scene, {TargetKind::kGroup, box.folded});
    if (row.kind == RowKind::kWeight) return hit_on(scene, {TargetKind::kValue, row.id});
    if (row.kind == RowKind::kMembers)
      return hit_on(scene, {TargetKind::kGroup, member_at(scene, id, point.x)});
    if (row.kind != RowKind::kSubgraph) continue;
    api::Hit hit = hit_on(scene, box.target());
    hit.subgraph = row.id;
    return hit;
  }
  return hit_on(scene, box.target());
}

ValueId value_at(const Scene& scene, Point point, double reach) {
  const std::vector<uint32_t> labels = scene.labels_in(around(point, 0));
  if (!labels.empty()) return scene.labels[labels[0]].value;

  const Rect near = around(point, reach);
  ValueId nearest = kNone;
  double least = INFINITY;
  std::vector<Curve> parts;
  for (const uint32_t id : scene.lines_in(near)) {
    const Line& line = scene.lines[id];
    if (scene.links[line.link].value == kNone) continue;
    parts.clear();
    for (uint32_t first = 0; first + 3 < line.point_count; first += 3) {
      clip_curve(scene.curve(line, first), near, reach / 2, parts);
    }
    for (const Curve& part : parts) {
      if (distance(part[0], point) >= least) continue;
      least = distance(part[0], point);
      nearest = scene.links[line.link].value;
    }
  }
  return nearest;
}

}  // namespace

BoxId nearest_box(const Scene& scene, Point point, double reach) {
  BoxId nearest = kNone;
  for (const BoxId id : scene.boxes_in(around(point, reach))) {
    if (scene.boxes[id].kind == BoxKind::kFrame) continue;
    const double away = distance_to_rect(scene.rects[id], point);
    if (away > reach) continue;
    nearest = id;
    reach = away;
  }
  return nearest;
}

api::Hit hit_test(const Scene& scene, Point point, double reach) {
  const BoxId under = nearest_box(scene, point, 0);
  if (under != kNone) return hit_in_box(scene, under, point);
  const ValueId value = value_at(scene, point, reach);
  if (value != kNone) {
    api::Hit hit = hit_on(scene, {TargetKind::kValue, value});
    hit.edge = true;
    return hit;
  }
  const BoxId beside = nearest_box(scene, point, reach);
  if (beside != kNone) return hit_on(scene, scene.boxes[beside].target());

  api::Hit hit;
  for (const BoxId id : scene.boxes_in(around(point, 0))) {
    if (scene.boxes[id].kind == BoxKind::kFrame) hit.enclosing_group = scene.boxes[id].id;
  }
  return hit;
}

}  // namespace netloupe::scene
