#include "scene/geometry.h"

#include <cmath>

namespace netloupe::scene {
namespace {

Point between(Point from, Point to, double fraction = 0.5) {
  return {from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

}  // namespace

Rect united(const Rect& first, const Rect& second) {
  const double x = std::min(first.x, second.x);
  const double y = std::min(first.y, second.y);
  return {x, y, std::max(first.right(), second.right()) - x,
          std::max(first.bottom(), second.bottom()) - y};
}

Rect intersection(const Rect& first, const Rect& second) {
  const double x = std::max(first.x, second.x);
  const double y = std::max(first.y, second.y);
  return {x, y, std::min(first.right(), second.right()) - x,
          std::min(first.bottom(), second.bottom()) - y};
}

Rect bounds_of(const Point* points, size_t count) {
  Point least = points[0];
  Point most = points[0];
  for (size_t index = 1; index < count; ++index) {
    least = {std::min(least.x, points[index].x), std::min(least.y, points[index].y)};
    most = {std::max(most.x, points[index].x), std::max(most.y, points[index].y)};
  }
  return {least.x, least.y, most.x - least.x, most.y - least.y};
}

double distance(Point first, Point second) {
  const double across = first.x - second.x;
  const double down = first.y - second.y;
  return std::sqrt(across * across + down * down);
}

Point point_on(const Curve& curve, double fraction) {
  const Point middle = between(curve[1], curve[2], fraction);
  return between(between(between(curve[0], curve[1], fraction), middle, fraction),
                 between(middle, between(curve[2], curve[3], fraction), fraction), fraction);
}

// Each level halves the curve, so the depth is the logarithm of its length.
void clip_curve(const Curve& curve, const Rect& area, double longest, std::vector<Curve>& parts) {
  const Rect bounds = bounds_of(curve.data(), curve.size());
  if (!bounds.touches(area)) return;
  if (bounds.extent() <= std::max(longest, 1.0)) {
    parts.push_back(curve);
    return;
  }
  const Point first = between(curve[0], curve[1]);
  const Point middle = between(curve[1], curve[2]);
  const Point last = between(curve[2], curve[3]);
  const Point before = between(first, middle);
  const Point after = between(middle, last);
  const Point half = between(before, after);
  clip_curve({curve[0], first, before, half}, area, longest, parts);
  clip_curve({half, after, last, curve[3]}, area, longest, parts);
}

}  // namespace netloupe::scene
