// The parts of a scene as web/src/picture/markup.ts draws them. Text is already printable.
// Positions are relative to an origin near the view, since SVG has only single precision.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/box_text.h"
#include "scene/coloring.h"
#include "scene/emphasis.h"

namespace netloupe::api {

struct FrameItem {
  int32_t x, y, width, height;
  NETLOUPE_RECORD(FrameItem, x, y, width, height)
};

struct LineItem {
  view::LinkKind kind;
  seam::Omittable<ValueId> value;
  scene::Emphasis emphasis;
  bool arrow;
  uint32_t begin, end;  // In SceneItems::curves.
  NETLOUPE_RECORD(LineItem, kind, value, emphasis, arrow, begin, end)
};

struct LabelItem {
  int32_t x, y;
  ValueId value;
  std::string name, type, shape;
  bool inferred;
  scene::Emphasis emphasis;
  NETLOUPE_RECORD(LabelItem, x, y, value, name, type, shape, inferred, emphasis)
};

struct RowItem {
  scene::RowKind kind;
  std::string left, right;
  int32_t top, height;
  seam::Omittable<bool> inferred;
  seam::Omittable<scene::Emphasis> emphasis;
  NETLOUPE_RECORD(RowItem, kind, left, right, top, height, inferred, emphasis)
};

struct BadgeItem {
  std::string text;
  int32_t width;
  NETLOUPE_RECORD(BadgeItem, text, width)
};

// How many of a folded group's nodes are of one category.
struct ShareItem {
  std::string_view paint;
  uint32_t nodes;
  NETLOUPE_RECORD(ShareItem, paint, nodes)
};

struct BoxItem {
  view::BoxKind kind;
  uint32_t id;
  int32_t x, y, width, height;
  std::string_view paint;  // A colour of the palette, a step of the heat map, or "own" for `color`.
  seam::Omittable<std::string> color;
  scene::Emphasis emphasis;
  seam::Omittable<bool> focused, auxiliary, stacked;
  seam::Omittable<BadgeItem> exception, more, note;
  seam::Omittable<std::vector<ShareItem>> mix;
  seam::Omittable<std::vector<uint8_t>> differing;  // Per member of a stack: 1 if it differs.
  std::vector<RowItem> rows;                        // The first is the title.
  NETLOUPE_RECORD(BoxItem, kind, id, x, y, width, height, paint, color, emphasis, focused,
                  auxiliary, stacked, exception, more, note, mix, differing, rows)
};

// Coarse shapes of one look. Each is four numbers: two corners or ends, on the grid.
struct CoarseBatch {
  std::string_view paint;
  seam::Omittable<std::string> color;
  scene::Emphasis emphasis;
  seam::TypedArray<int32_t> cells;
  NETLOUPE_RECORD(CoarseBatch, paint, color, emphasis, cells)
};

struct CoarseShapes {
  double x, y, cell_width, cell_height;
  std::vector<CoarseBatch> batches;
  NETLOUPE_RECORD(CoarseShapes, x, y, cell_width, cell_height, batches)
};

struct SceneItems {
  std::vector<FrameItem> frames;
  std::vector<LineItem> lines;
  seam::TypedArray<int32_t> curves;  // Cubic ones, of four points each, in tenths of a unit.
  std::vector<LabelItem> labels;
  std::vector<BoxItem> boxes;
  // Lines and boxes, where they are too small or too many to draw in detail.
  seam::Omittable<CoarseShapes> strokes, blocks;
  NETLOUPE_RECORD(SceneItems, frames, lines, curves, labels, boxes, strokes, blocks)
};

}  // namespace netloupe::api

namespace netloupe::scene {

// A scene with all that changes its look but not its layout.
struct StyledScene {
  Scene scene;
  Coloring coloring;
  Emphases emphases;
};

// Indexes into the scene's boxes, lines and labels.
struct ItemIds {
  std::vector<uint32_t> frames;
  std::vector<uint32_t> lines;
  std::vector<uint32_t> labels;
  std::vector<uint32_t> boxes;
  bool titles_only = false;
};

// What reaches far beyond `clip` is cut short.
api::SceneItems detailed_items(const StyledScene& styled, const ItemIds& ids, Point origin,
                               const std::optional<Rect>& clip);

}  // namespace netloupe::scene
