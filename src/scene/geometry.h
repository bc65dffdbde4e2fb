#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "layout/layout.h"
#include "seam/record.h"

namespace netloupe::scene {

using layout::Point;
using layout::Size;

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
  NETLOUPE_RECORD(SceneRect, x, y, width, height)

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  double extent() const { return std::max(width, height); }
  Point center() const { return {x + width / 2, y + height / 2}; }
  Rect grown(double margin) const {
    return {x - margin, y - margin, width + 2 * margin, height + 2 * margin};
  }
  bool touches(const Rect& other) const {
    return x <= other.right() && other.x <= right() && y <= other.bottom() && other.y <= bottom();
  }
  bool contains(Point point) const { return touches({point.x, point.y}); }
};

Rect united(const Rect& first, const Rect& second);
// The rectangles must touch.
Rect intersection(const Rect& first, const Rect& second);
Rect bounds_of(const Point* points, size_t count);
double distance(Point first, Point second);

// A cubic Bezier curve: its start, two control points and its end.
using Curve = std::array<Point, 4>;

Point point_on(const Curve& curve, double fraction);

// Appends the parts of a curve that may touch the area, in order, each at most `longest` across.
// An edge can be millions of pixels long, which no renderer draws precisely or quickly.
void clip_curve(const Curve& curve, const Rect& area, double longest, std::vector<Curve>& parts);

}  // namespace netloupe::scene
