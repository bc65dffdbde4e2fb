// Reads a Drawing as a viewer would see it.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "layout/layout.h"

namespace netloupe::layout {

inline constexpr double kSlack = 1e-6;

struct Rectangle {
  Point corner;
  Size size;

  double right() const { return corner.x + size.width; }
  double bottom() const { return corner.y + size.height; }
  double center() const { return corner.x + (size.width / 2); }

  bool overlaps(const Rectangle& other) const {
    return corner.x + kSlack < other.right() && other.corner.x + kSlack < right() &&
           corner.y + kSlack < other.bottom() && other.corner.y + kSlack < bottom();
  }
  bool holds(Point point) const {
    return corner.x - kSlack <= point.x && point.x <= right() + kSlack &&
           corner.y - kSlack <= point.y && point.y <= bottom() + kSlack;
  }
  bool has_on_border(Point point) const { return holds(point) && !overlaps({point, {}}); }
};

struct Stroke {
  Point from;
  Point to;
  uint32_t edge;

  Rectangle bounds() const {
    return {{std::min(from.x, to.x), std::min(from.y, to.y)},
            {std::abs(to.x - from.x), std::abs(to.y - from.y)}};
  }
  bool has_on_left(Point point) const {
    return (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
  }
  bool crosses(const Stroke& other) const {
    return has_on_left(other.from) != has_on_left(other.to) &&
           other.has_on_left(from) != other.has_on_left(to);
  }
};

struct Picture {
  explicit Picture(const BoxGraph& input) : graph(input), drawing(lay_out(input)) {}

  Rectangle box(uint32_t index) const { return {drawing.boxes[index], graph.boxes[index]}; }
  Rectangle label(const Label& placed) const {
    return {placed.corner, graph.edges[placed.edge].label};
  }
  std::span<const Point> points(const Piece& piece) const {
    return std::span(drawing.points).subspan(piece.first_point, piece.point_count);
  }

  // The boxes, then the labels.
  std::vector<Rectangle> rectangles() const {
    std::vector<Rectangle> all;
    all.reserve(graph.boxes.size() + drawing.labels.size());
    for (uint32_t index = 0; index < graph.boxes.size(); ++index) all.push_back(box(index));
    for (const Label& placed : drawing.labels) all.push_back(label(placed));
    return all;
  }

  // Every line, in short straight strokes.
  std::vector<Stroke> strokes() const {
    constexpr int kSteps = 7;
    std::vector<Stroke> all;
    for (const Piece& piece : drawing.pieces) {
      Point from = points(piece).front();
      for (uint32_t start = 0; start + 3 < piece.point_count; start += 3) {
        for (int step = 1; step <= kSteps; ++step) {
          const Point to = on_curve(points(piece).subspan(start, 4), 1.0 * step / kSteps);
          all.push_back({from, to, piece.edge});
          from = to;
        }
      }
    }
    return all;
  }

  // Between lines from different boxes.
  int crossings() const {
    const std::vector<Stroke> all = strokes();
    int total = 0;
    for (const Stroke& one : all) {
      for (const Stroke& other : all) {
        if (graph.edges[one.edge].from < graph.edges[other.edge].from && one.crosses(other))
          ++total;
      }
    }
    return total;
  }

  static Point on_curve(std::span<const Point> curve, double t) {
    const auto mix = [t](Point one, Point other) {
      return Point{std::lerp(one.x, other.x, t), std::lerp(one.y, other.y, t)};
    };
    const Point middle = mix(curve[1], curve[2]);
    return mix(mix(mix(curve[0], curve[1]), middle), mix(middle, mix(curve[2], curve[3])));
  }

  BoxGraph graph;
  Drawing drawing;
};

}  // namespace netloupe::layout
