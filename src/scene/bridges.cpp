#include "scene/bridges.h"

namespace netloupe::scene {
namespace {

// A straight end up to this long is only there for the arrowhead.
constexpr double kLongestStub = 12;

// Swaps x and y in a horizontal scene, so that y runs along the flow; and back.
Point upright(const Scene& scene, Point point) {
  return scene.is_horizontal() ? Point{point.y, point.x} : point;
}

}  // namespace

double depth_of(const Scene& scene, Point point) { return upright(scene, point).y; }

uint32_t add_line(Scene& scene, uint32_t first, uint32_t point_count, uint32_t link, bool arrives) {
  scene.lines.push_back(
      {first, point_count, kNone, link, arrives, bounds_of(&scene.points[first], point_count)});
  return static_cast<uint32_t>(scene.lines.size() - 1);
}

void drop_last_turn(Scene& scene, uint32_t line) {
  Line& subject = scene.lines[line];
  if (subject.point_count < 7) return;
  const Curve turn = scene.curve(subject, subject.point_count - 7);
  const bool is_turn = upright(scene, turn[0]).x != upright(scene, turn[3]).x;
  if (is_turn && distance(turn[3], scene.end_of(subject)) <= kLongestStub) subject.point_count -= 6;
}

uint32_t add_bridge(Scene& scene, uint32_t from_line, uint32_t to_line, double bend_start,
                    double bend_end) {
  const Point start = upright(scene, scene.end_of(scene.lines[from_line]));
  const Point end = upright(scene, scene.points[scene.lines[to_line].first_point]);
  const auto first = static_cast<uint32_t>(scene.points.size());
  scene.points.push_back(upright(scene, start));
  Point from = start;
  for (const Point to : {Point{start.x, bend_start}, Point{end.x, bend_end}, end}) {
    if (to == from) continue;
    const double halfway = (from.y + to.y) / 2;
    for (const Point point : {Point{from.x, halfway}, Point{to.x, halfway}, to}) {
      scene.points.push_back(upright(scene, point));
    }
    from = to;
  }
  const auto point_count = static_cast<uint32_t>(scene.points.size() - first);
  const uint32_t bridge = add_line(scene, first, point_count, scene.lines[to_line].link, false);
  scene.lines[bridge].parent = from_line;
  return bridge;
}

}  // namespace netloupe::scene
