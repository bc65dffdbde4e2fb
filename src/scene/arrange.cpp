// Lays out each cluster from the inside out, then gathers the drawings into the scene. The layout
// runs from top to bottom, so a horizontal scene is laid out transposed.
#include <cmath>
#include <limits>

#include "scene/box_text.h"
#include "scene/bridges.h"
#include "scene/clusters.h"
#include "scene/scene.h"
#include "scene/value_text.h"

namespace netloupe::scene {
namespace {

constexpr double kFramePadding = 12;
constexpr double kFrameHeader = 30;
constexpr layout::Spacing kSpacing{
    .layer_gap = 18, .box_gap = 18, .line_gap = 12, .label_gap = 4, .arrow = 6};
// A box widens for the arrowheads of up to this many edges. More of them share arrowheads.
constexpr uint32_t kMostSeparateArrows = 8;
constexpr double kWidthPerArrow = 14;

// The drawing of one cluster.
struct ClusterDrawing {
  layout::Drawing drawing;
  Point offset;                         // Of the drawing, in the scene.
  std::vector<uint32_t> line_of_piece;  // kNone for a piece that isn't drawn.
};

Size turned(const Scene& scene, Size size) {
  return scene.is_horizontal() ? Size{size.height, size.width} : size;
}

Point placed(const Scene& scene, const ClusterDrawing& drawn, Point point) {
  if (scene.is_horizontal()) point = {point.y, point.x};
  return {point.x + drawn.offset.x, point.y + drawn.offset.y};
}

void set_size(Rect& rect, Size size) {
  rect.width = size.width;
  rect.height = size.height;
}

layout::Drawing lay_out_cluster(const Scene& scene, Cluster& cluster) {
  for (size_t member = 0; member < cluster.members.size(); ++member) {
    if (cluster.members[member] == kNone) continue;
    const Rect& rect = scene.rects[cluster.members[member]];
    cluster.graph.boxes[member] = turned(scene, {rect.width, rect.height});
  }
  ValueId labelled = kNone;
  for (size_t edge = 0; edge < cluster.segments.size(); ++edge) {
    const EdgeSegment& segment = cluster.segments[edge];
    if (segment.link == kNone || segment.previous.cluster != kNone) continue;
    const ValueId value = scene.links[segment.link].value;
    if (value == kNone || value == labelled) continue;
    cluster.graph.edges[edge].label = turned(scene, caption_of(scene, value).size());
    labelled = value;
  }
  return layout::lay_out(cluster.graph, kSpacing);
}

void size_frame(Scene& scene, BoxId frame, Size content) {
  const double width = std::max(content.width, scene.rects[frame + 1].width);
  set_size(scene.rects[frame], {2 * std::ceil(width / 2 + kFramePadding),
                                std::ceil(content.height) + kFrameHeader + kFramePadding});
}

// In a vertical scene the tab is where the folded group's title was, so a second click folds it.
void place_frame_content(Scene& scene, BoxId frame, ClusterDrawing& drawn) {
  const Rect& around = scene.rects[frame];
  const double spare = around.width - turned(scene, drawn.drawing.size).width;
  drawn.offset = {around.x + std::round(spare / 2), around.y + kFrameHeader};
  Rect& tab = scene.rects[frame + 1];
  tab.x = around.x + (scene.is_horizontal() ? kFramePadding : (around.width - tab.width) / 2);
  tab.y = around.y;
}

void place_boxes_and_labels(Scene& scene, const Cluster& cluster, const ClusterDrawing& drawn) {
  for (size_t member = 0; member < cluster.members.size(); ++member) {
    if (cluster.members[member] == kNone) continue;
    const Point corner = placed(scene, drawn, drawn.drawing.boxes[member]);
    Rect& rect = scene.rects[cluster.members[member]];
    rect.x = std::round(corner.x);
    rect.y = std::round(corner.y);
  }
  for (const layout::Label& label : drawn.drawing.labels) {
    const Point corner = placed(scene, drawn, label.corner);
    const Size size = turned(scene, cluster.graph.edges[label.edge].label);
    scene.labels.push_back({scene.links[cluster.segments[label.edge].link].value,
                            {std::round(corner.x), std::round(corner.y), size.width, size.height}});
  }
}

// Where the turns from a cluster's entry port to its first layer end.
double end_of_first_turns(const Cluster& cluster, const layout::Drawing& drawing) {
  double top = std::numeric_limits<double>::infinity();
  for (size_t member = 0; member < cluster.members.size(); ++member) {
    if (cluster.members[member] != kNone) top = std::min(top, drawing.boxes[member].y);
  }
  return top - kSpacing.arrow / 2;
}

// Gives the drawing's points to the scene, and returns where they start there.
uint32_t place_points(Scene& scene, ClusterDrawing& drawn) {
  const auto first = static_cast<uint32_t>(scene.points.size());
  std::vector<Point> points = std::move(drawn.drawing.points);
  for (Point& point : points) point = placed(scene, drawn, point);
  // They are most of a flat scene's memory, and so are not copied.
  if (first == 0) {
    scene.points = std::move(points);
  } else {
    scene.points.insert(scene.points.end(), points.begin(), points.end());
  }
  return first;
}

// Returns the piece's line without the curves that end before `cut`, or kNone if that is all.
uint32_t place_piece(Scene& scene, const layout::Piece& piece, const EdgeSegment& segment,
                     double cut) {
  uint32_t first = piece.first_point;
  uint32_t count = piece.point_count;
  const uint32_t least = piece.arrives ? 4 : 1;
  for (; count > least && depth_of(scene, scene.points[first + 3]) < cut; count -= 3) first += 3;
  if (count == 1) return kNone;
  const uint32_t line =
      add_line(scene, first, count, segment.link, piece.arrives && segment.arrives);
  if (piece.arrives && !segment.arrives) drop_last_turn(scene, line);
  return line;
}

void place_lines(Scene& scene, const Cluster& cluster, ClusterDrawing& drawn) {
  const double first_turns =
      depth_of(scene, drawn.offset) + end_of_first_turns(cluster, drawn.drawing);
  const uint32_t first_point = place_points(scene, drawn);
  drawn.line_of_piece.reserve(drawn.drawing.pieces.size());
  for (layout::Piece piece : drawn.drawing.pieces) {
    piece.first_point += first_point;
    const EdgeSegment& segment = cluster.segments[piece.edge];
    const double cut =
        cluster.graph.edges[piece.edge].from == cluster.entry_port ? first_turns : -1;
    drawn.line_of_piece.push_back(segment.link == kNone ? kNone
                                                        : place_piece(scene, piece, segment, cut));
  }
}

// A line bends on its way into a frame where it would have turned anyway, else below the tab.
uint32_t bridge_to(Scene& scene, uint32_t from_line, uint32_t to_line, BoxId entered) {
  double start = depth_of(scene, scene.end_of(scene.lines[from_line]));
  double end = depth_of(scene, scene.points[scene.lines[to_line].first_point]);
  if (entered != kNone) {
    const Rect& frame = scene.rects[entered];
    const double border = depth_of(scene, {frame.x, frame.y});
    if (start < border - 1) {
      end = border;
    } else if (!scene.is_horizontal()) {
      start = scene.rects[entered + 1].bottom();
    }
  }
  return add_bridge(scene, from_line, to_line, start, end);
}

void join_lines(Scene& scene, const Cluster& cluster, const ClusterDrawing& drawn,
                const std::vector<ClusterDrawing>& drawings) {
  for (size_t index = 0; index < drawn.line_of_piece.size(); ++index) {
    const uint32_t line = drawn.line_of_piece[index];
    if (line == kNone) continue;
    const layout::Piece& piece = drawn.drawing.pieces[index];
    const EdgeId previous = cluster.segments[piece.edge].previous;
    uint32_t parent = piece.parent == kNone ? kNone : drawn.line_of_piece[piece.parent];
    if (parent == kNone && previous.cluster != kNone) {
      const ClusterDrawing& other = drawings[previous.cluster];
      const bool enters = cluster.graph.edges[piece.edge].from == cluster.entry_port;
      parent = bridge_to(scene, other.line_of_piece[other.drawing.last_piece[previous.edge]], line,
                         enters ? cluster.frame : kNone);
    }
    scene.lines[line].parent = parent;
  }
}

// A large scene's vectors would take several times their memory if they grew bit by bit.
void reserve_for(const std::vector<ClusterDrawing>& drawings, Scene& scene) {
  size_t lines = 0;
  size_t labels = 0;
  for (const ClusterDrawing& drawn : drawings) {
    lines += drawn.drawing.pieces.size();
    labels += drawn.drawing.labels.size();
  }
  scene.lines.reserve(lines);
  scene.labels.reserve(labels);
}

}  // namespace

void arrange(Scene& scene) {
  scene.rects.resize(scene.boxes.size());
  for (BoxId box = 0; box < scene.boxes.size(); ++box) {
    Size size = box_text(scene, box).size;
    if (!scene.is_horizontal()) {
      const uint32_t arrows = std::min(scene.links_arriving[box], kMostSeparateArrows);
      size.width = std::max(size.width, arrows * kWidthPerArrow);
    }
    set_size(scene.rects[box], size);
  }

  std::vector<Cluster> clusters = split_into_clusters(scene);
  std::vector<ClusterDrawing> drawings(clusters.size());
  for (size_t index = clusters.size(); index-- > 0;) {
    drawings[index].drawing = lay_out_cluster(scene, clusters[index]);
    const Size content = turned(scene, drawings[index].drawing.size);
    if (index == 0) {
      scene.size = content;
    } else {
      size_frame(scene, clusters[index].frame, content);
    }
  }

  reserve_for(drawings, scene);
  for (size_t index = 0; index < clusters.size(); ++index) {
    if (index > 0) place_frame_content(scene, clusters[index].frame, drawings[index]);
    place_boxes_and_labels(scene, clusters[index], drawings[index]);
    place_lines(scene, clusters[index], drawings[index]);
  }
  for (size_t index = 0; index < clusters.size(); ++index) {
    join_lines(scene, clusters[index], drawings[index], drawings);
  }
}

}  // namespace netloupe::scene
