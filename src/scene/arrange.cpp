// Lays out each level from the inside out, then gathers the drawings into the scene. The layout
// runs from top to bottom, so a horizontal scene is laid out transposed.
#include <cmath>
#include <limits>

#include "scene/bridges.h"
#include "scene/face.h"
#include "scene/levels.h"
#include "scene/scene.h"

namespace netloupe::scene {
namespace {

constexpr double kFramePadding = 16;
constexpr double kFrameHeader = 40;
constexpr layout::Spacing kSpacing{.layer_gap = 28, .label_gap = 5};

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
  return layout::lay_out(level.graph, kSpacing);
}

void size_frame(Scene& scene, BoxId frame, Size content) {
  const double width = std::max(content.width, scene.boxes[frame + 1].rect.width);
  set_size(scene.boxes[frame].rect, {2 * std::ceil(width / 2 + kFramePadding),
                                     std::ceil(content.height) + kFrameHeader + kFramePadding});
}

// In a vertical scene the tab is where the folded group's title was, so a second click folds it.
void place_frame_content(Scene& scene, BoxId frame, Inset& inset) {
  const Rect& around = scene.boxes[frame].rect;
  const double spare = around.width - turned(scene, inset.drawing.size).width;
  inset.offset = {around.x + std::round(spare / 2), around.y + kFrameHeader};
  Rect& tab = scene.boxes[frame + 1].rect;
  tab.x = around.x + (scene.options.horizontal ? kFramePadding : (around.width - tab.width) / 2);
  tab.y = around.y;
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

// Where the turns from a level's entry gate to its first layer end.
double end_of_first_turns(const Level& level, const layout::Drawing& drawing) {
  double top = std::numeric_limits<double>::infinity();
  for (size_t member = 0; member < level.members.size(); ++member) {
    if (level.members[member] != kNone) top = std::min(top, drawing.boxes[member].y);
  }
  return top - kSpacing.arrow / 2;
}

// Returns the piece's line without the curves that end before `cut`, or kNone if that is all.
uint32_t place_piece(Scene& scene, const Inset& inset, const layout::Piece& piece,
                     const Passage& passage, double cut) {
  const Point* points = &inset.drawing.points[piece.first_point];
  uint32_t count = piece.point_count;
  const uint32_t least = piece.arrives ? 4 : 1;
  for (; count > least && points[3].y < cut; count -= 3) points += 3;
  if (count == 1) return kNone;
  for (uint32_t index = 0; index < count; ++index) {
    scene.points.push_back(placed(scene, inset, points[index]));
  }
  const uint32_t line = add_line(scene, count, passage.link, piece.arrives && passage.arrives);
  if (piece.arrives && !passage.arrives) drop_last_turn(scene, line);
  return line;
}

void place_lines(Scene& scene, const Level& level, Inset& inset) {
  const double first_turns = end_of_first_turns(level, inset.drawing);
  for (const layout::Piece& piece : inset.drawing.pieces) {
    const Passage& passage = level.passages[piece.edge];
    const double cut = level.graph.edges[piece.edge].from == level.entry_gate ? first_turns : -1;
    inset.line_of_piece.push_back(
        passage.link == kNone ? kNone : place_piece(scene, inset, piece, passage, cut));
  }
}

// A line bends on its way into a frame where it would have turned anyway, else below the tab.
uint32_t bridge_to(Scene& scene, uint32_t from_line, uint32_t to_line, BoxId entered) {
  double start = depth_of(scene, scene.end_of(scene.lines[from_line]));
  double end = depth_of(scene, scene.points[scene.lines[to_line].first_point]);
  if (entered != kNone) {
    const Rect& frame = scene.boxes[entered].rect;
    const double border = depth_of(scene, {frame.x, frame.y});
    if (start < border - 1) {
      end = border;
    } else if (!scene.options.horizontal) {
      start = scene.boxes[entered + 1].rect.bottom();
    }
  }
  return add_bridge(scene, from_line, to_line, start, end);
}

void join_lines(Scene& scene, const Level& level, const Inset& inset,
                const std::vector<Inset>& insets) {
  for (size_t index = 0; index < inset.line_of_piece.size(); ++index) {
    const uint32_t line = inset.line_of_piece[index];
    if (line == kNone) continue;
    const layout::Piece& piece = inset.drawing.pieces[index];
    const EdgeId feeder = level.passages[piece.edge].feeder;
    uint32_t parent = piece.parent == kNone ? kNone : inset.line_of_piece[piece.parent];
    if (parent == kNone && feeder.level != kNone) {
      const Inset& other = insets[feeder.level];
      const bool enters = level.graph.edges[piece.edge].from == level.entry_gate;
      parent = bridge_to(scene, other.line_of_piece[other.drawing.last_piece[feeder.edge]], line,
                         enters ? level.frame : kNone);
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
