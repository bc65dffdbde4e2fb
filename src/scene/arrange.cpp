// Lays out each level from the inside out, then gathers the drawings into the scene. The layout
// runs from top to bottom, so a horizontal scene is laid out transposed.
#include <cmath>

#include "scene/face.h"
#include "scene/levels.h"
#include "scene/scene.h"

namespace netloupe::scene {
namespace {

constexpr double kFramePadding = 16;
constexpr double kFrameHeader = 36;
constexpr double kTabMargin = 6;

// The drawing of one level.
struct Inset {
  layout::Drawing drawing;
  Point offset;                         // Of the drawing, in the scene.
  std::vector<uint32_t> line_of_piece;  // kNone for a piece that isn't drawn.
};

Size turned(const Scene& scene, Size size) {
  return scene.options.horizontal ? Size{size.height, size.width} : size;
}

Point placed(const Scene& scene, const Inset& inset, Point point) {
  if (scene.options.horizontal) point = {point.y, point.x};
  return {point.x + inset.offset.x, point.y + inset.offset.y};
}

void set_size(Rect& rect, Size size) {
  rect.width = size.width;
  rect.height = size.height;
}

layout::Drawing lay_out_level(const Scene& scene, Level& level) {
  for (size_t member = 0; member < level.members.size(); ++member) {
    if (level.members[member] == kNone) continue;
    const Rect& rect = scene.boxes[level.members[member]].rect;
    level.graph.boxes[member] = turned(scene, {rect.width, rect.height});
  }
  ValueId labelled = kNone;
  for (size_t edge = 0; edge < level.passages.size(); ++edge) {
    const Passage& passage = level.passages[edge];
    if (passage.link == kNone || passage.feeder.level != kNone) continue;
    const ValueId value = scene.links[passage.link].value;
    if (value == kNone || value == labelled) continue;
    level.graph.edges[edge].label = turned(scene, caption_of(scene, value).size());
    labelled = value;
  }
  return layout::lay_out(level.graph, {.layer_gap = 28});
}

// The tab must end before the middle, where edges come in.
void size_frame(Scene& scene, BoxId frame, Size content) {
  const double tab = scene.boxes[frame + 1].rect.width + 2 * kTabMargin;
  const double least = scene.options.horizontal ? tab : 2 * tab;
  const double width = std::max(content.width + 2 * kFramePadding, least);
  set_size(scene.boxes[frame].rect,
           {2 * std::ceil(width / 2), std::ceil(content.height) + kFrameHeader + kFramePadding});
}

void place_frame_content(Scene& scene, BoxId frame, Inset& inset) {
  const Rect& around = scene.boxes[frame].rect;
  const double spare = around.width - turned(scene, inset.drawing.size).width;
  inset.offset = {around.x + std::round(spare / 2), around.y + kFrameHeader};
  scene.boxes[frame + 1].rect.x = around.x + kTabMargin;
  scene.boxes[frame + 1].rect.y = around.y + kTabMargin;
}

void place_boxes_and_labels(Scene& scene, const Level& level, const Inset& inset) {
  for (size_t member = 0; member < level.members.size(); ++member) {
    if (level.members[member] == kNone) continue;
    const Point corner = placed(scene, inset, inset.drawing.boxes[member]);
    Rect& rect = scene.boxes[level.members[member]].rect;
    rect.x = std::round(corner.x);
    rect.y = std::round(corner.y);
  }
  for (const layout::Label& label : inset.drawing.labels) {
    const Point corner = placed(scene, inset, label.corner);
    const Size size = turned(scene, level.graph.edges[label.edge].label);
    scene.labels.push_back({scene.links[level.passages[label.edge].link].value,
                            {std::round(corner.x), std::round(corner.y), size.width, size.height}});
  }
}

// The line is made of the last points of the scene.
uint32_t add_line(Scene& scene, uint32_t point_count, uint32_t link, bool arrives) {
  const auto first = static_cast<uint32_t>(scene.points.size()) - point_count;
  scene.lines.push_back(
      {first, point_count, kNone, link, arrives, bounds_of(&scene.points[first], point_count)});
  return static_cast<uint32_t>(scene.lines.size() - 1);
}

void place_lines(Scene& scene, const Level& level, Inset& inset) {
  for (const layout::Piece& piece : inset.drawing.pieces) {
    const Passage& passage = level.passages[piece.edge];
    if (passage.link == kNone) {
      inset.line_of_piece.push_back(kNone);
      continue;
    }
    for (uint32_t index = 0; index < piece.point_count; ++index) {
      scene.points.push_back(placed(scene, inset, inset.drawing.points[piece.first_point + index]));
    }
    inset.line_of_piece.push_back(
        add_line(scene, piece.point_count, passage.link, piece.arrives && passage.arrives));
  }
}

// Bridges the margin between a frame's border and its gate.
uint32_t add_bridge(Scene& scene, uint32_t from_line, uint32_t to_line) {
  const Line& before = scene.lines[from_line];
  const Point start = scene.points[before.first_point + before.point_count - 1];
  const Point end = scene.points[scene.lines[to_line].first_point];
  const Point middle{(start.x + end.x) / 2, (start.y + end.y) / 2};
  const bool horizontal = scene.options.horizontal;
  for (const Point point : {start, horizontal ? Point{middle.x, start.y} : Point{start.x, middle.y},
                            horizontal ? Point{middle.x, end.y} : Point{end.x, middle.y}, end}) {
    scene.points.push_back(point);
  }
  const uint32_t bridge = add_line(scene, 4, scene.lines[to_line].link, false);
  scene.lines[bridge].parent = from_line;
  return bridge;
}

void join_lines(Scene& scene, const Level& level, const Inset& inset,
                const std::vector<Inset>& insets) {
  for (size_t index = 0; index < inset.line_of_piece.size(); ++index) {
    const uint32_t line = inset.line_of_piece[index];
    if (line == kNone) continue;
    const layout::Piece& piece = inset.drawing.pieces[index];
    const EdgeId feeder = level.passages[piece.edge].feeder;
    uint32_t parent = kNone;
    if (piece.parent != kNone) {
      parent = inset.line_of_piece[piece.parent];
    } else if (feeder.level != kNone) {
      const Inset& other = insets[feeder.level];
      parent = add_bridge(scene, other.line_of_piece[other.drawing.last_piece[feeder.edge]], line);
    }
    scene.lines[line].parent = parent;
  }
}

}  // namespace

void arrange(Scene& scene) {
  for (BoxId box = 0; box < scene.boxes.size(); ++box) {
    set_size(scene.boxes[box].rect, face_of(scene, box).size);
  }

  std::vector<Level> levels = split_into_levels(scene);
  std::vector<Inset> insets(levels.size());
  for (size_t index = levels.size(); index-- > 0;) {
    insets[index].drawing = lay_out_level(scene, levels[index]);
    const Size content = turned(scene, insets[index].drawing.size);
    if (index == 0) {
      scene.size = content;
    } else {
      size_frame(scene, levels[index].frame, content);
    }
  }

  for (size_t index = 0; index < levels.size(); ++index) {
    if (index > 0) place_frame_content(scene, levels[index].frame, insets[index]);
    place_boxes_and_labels(scene, levels[index], insets[index]);
    place_lines(scene, levels[index], insets[index]);
  }
  for (size_t index = 0; index < levels.size(); ++index) {
    join_lines(scene, levels[index], insets[index], insets);
  }
}

}  // namespace netloupe::scene
