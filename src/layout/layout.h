// Layered layout of plain boxes and edges, from top to bottom. docs/layout.md explains the phases.
#pragma once

#include <cstdint>
#include <vector>

namespace netloupe::layout {

inline constexpr uint32_t kNone = UINT32_MAX;

// Doubles, because a float cannot hold half pixels at the foot of a 100,000-layer drawing.
struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

struct Size {
  double width = 0;
  double height = 0;
};

struct Edge {
  uint32_t from = 0;  // Indexes into BoxGraph::boxes.
  uint32_t to = 0;
  // Edges with the same `from` and `trunk` share one line for as long as they can. Any number
  // will do, such as the index of the value that they carry. With kNone the edge is drawn alone.
  uint32_t trunk = kNone;
  // Empty for no label. A trunk gets one label: that of its first edge that has one.
  Size label = {};
};

struct BoxGraph {
  std::vector<Size> boxes;  // In file order, which settles ties.
  std::vector<Edge> edges;
};

struct Spacing {
  double layer_gap = 32;  // The least distance between two layers. Labels and wide turns add to it.
  double box_gap = 24;    // Between two boxes side by side.
  double line_gap = 14;   // Between a line and whatever it passes.
  double label_gap = 4;   // Around a label.
  double arrow = 7;       // The straight end of an edge, where its arrowhead goes.
  double corner = 7;      // At either end of a box's side, where no line meets it.
  double part_gap = 40;   // Between unconnected parts of the graph.
};

// A stretch of line, to be drawn once however many edges run along it. Its points are a chain of
// cubic Bezier curves in the edges' direction: a start, then (control, control, end) for each
// curve. The piece stays within the bounding box of its points.
struct Piece {
  uint32_t first_point = 0;  // Indexes into Drawing::points.
  uint32_t point_count = 0;  // 4, 7, 10, ...
  uint32_t parent = kNone;   // The piece whose end this one starts from; kNone at the source box.
  uint32_t edge = 0;         // One of the edges that run along it.
  // Whether it ends on the border of that edge's target. If so the arrowhead's tip is its last
  // point, and the arrow points there from the point before.
  bool arrives = false;
};

struct Label {
  uint32_t edge = 0;  // The edge that asked for it.
  Point corner;       // Top left.
};

// Everything lies between (0, 0) and `size`, with no margin.
struct Drawing {
  Size size;
  std::vector<Point> boxes;  // The top left corner of each box.
  std::vector<Point> points;
  std::vector<Piece> pieces;
  // For each edge, the piece that arrives. Its whole route is that piece and its ancestors.
  std::vector<uint32_t> last_piece;
  std::vector<Label> labels;
};

// Takes any graph whose edges name existing boxes: cycles, self-loops, parallel edges, loose
// parts. Time and memory are near-linear, and the same input always gives the same drawing.
Drawing lay_out(const BoxGraph& graph, const Spacing& spacing = {});

}  // namespace netloupe::layout
