// A view of a graph, laid out: boxes with their places, and the lines and labels between them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "overlay/columns.h"
#include "scene/geometry.h"
#include "scene/paint.h"
#include "scene/records.h"
#include "scene/spatial_index.h"
#include "view/graph_view.h"

namespace netloupe::scene {

using view::Box;
using view::BoxId;
using view::BoxKind;
using view::GroupId;
using view::Link;
using view::LinkKind;
using view::Target;
using view::TargetKind;

// A stretch that links of one value share, as in layout::Piece.
struct Line {
  uint32_t first_point = 0;
  uint32_t point_count = 0;
  uint32_t parent = kNone;
  uint32_t link = 0;
  bool arrives = false;
  Rect bounds;
};

struct Label {
  ValueId value = 0;
  Rect rect;
};

struct CostSum {
  double sum = 0;
  bool is_partial = false;  // The cost of some node is unknown.

  void add(std::optional<uint64_t> cost) {
    sum += static_cast<double>(cost.value_or(0));
    is_partial |= !cost;
  }
};

// What a folded block or stack holds.
struct GroupSummary {
  CostSum parameters;
  CostSum macs;
  std::array<uint32_t, kNeutralPaint + 1> nodes_by_paint{};
};

struct Scene : view::GraphView {
  api::SceneOptions options;

  // What the text of boxes and labels needs to know of the whole.
  std::vector<GroupSummary> summaries;   // Per group, as far as the last one that has a box.
  std::vector<uint64_t> arriving_types;  // Per box, a bit for each element type that enters it.
  std::vector<uint32_t> links_arriving;  // Per box, from others.
  std::vector<uint32_t> links_leaving;
  std::string usual_device;

  Size size;
  std::vector<Rect> rects;  // Per box.
  std::vector<Line> lines;
  std::vector<Point> points;
  std::vector<Label> labels;
  SpatialIndex box_index;
  SpatialIndex line_index;
  SpatialIndex label_index;

  bool is_horizontal() const { return options.direction == api::FlowDirection::kHorizontal; }
  Curve curve(const Line& line, uint32_t first) const;
  Point end_of(const Line& line) const { return points[line.first_point + line.point_count - 1]; }

  // Those that touch the area, in order.
  std::vector<BoxId> boxes_in(const Rect& area) const;
  std::vector<uint32_t> lines_in(const Rect& area) const;
  std::vector<uint32_t> labels_in(const Rect& area) const;
};

// The columns give the costs of folded groups.
Scene build_scene(view::GraphView view, const api::SceneOptions& options,
                  overlay::Columns& columns);

// Gives the scene its size, rects, lines and labels.
void arrange(Scene& scene);

}  // namespace netloupe::scene
