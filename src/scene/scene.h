// One graph as boxes, lines and labels. build_scene() makes it in three steps: outline.cpp says
// which boxes and links there are, overlay.cpp recolours them, and arrange.cpp places them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis/costs.h"
#include "model/model.h"
#include "scene/folding.h"
#include "scene/geometry.h"
#include "scene/paint.h"

namespace netloupe::scene {

struct Options {
  bool attributes = false;
  bool weights = true;
  bool names = false;
  bool shapes = true;
  bool horizontal = false;
};

enum class TargetKind : uint8_t { kNothing, kNode, kValue, kGroup };

// What can be selected, revealed or held in place. Unlike a box, it outlives a new layout.
struct Target {
  TargetKind kind = TargetKind::kNothing;
  uint32_t id = 0;
  bool operator==(const Target&) const = default;
};

enum class BoxKind : uint8_t {
  kNode,
  kInput,
  kCaptured,  // A value of an enclosing graph.
  kOutput,
  kGroup,  // Folded.
  kFrame,  // Around an open group. The next box is its tab.
  kTab,
  kNotice,
};

using BoxId = uint32_t;

struct Box {
  BoxKind kind = BoxKind::kNode;
  uint32_t id = 0;  // Of its node, value or group.
  BoxId frame = kNone;
  Paint paint = kNeutralPaint;
  Rect rect;

  Target target() const;
};

enum class LinkKind : uint8_t {
  kData,
  kControl,
  kOrder,  // Says only which node runs next.
};

// From a box to one of its users. Links that carry the same value are adjacent.
struct Link {
  BoxId from = 0;
  BoxId to = 0;
  ValueId value = kNone;
  LinkKind kind = LinkKind::kData;
};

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

// What a folded group holds. A sum is partial if some of its nodes have an unknown cost.
struct GroupSummary {
  double macs = 0;
  double parameters = 0;
  bool partial_macs = false;
  bool partial_parameters = false;
  std::array<uint32_t, kNeutralPaint + 1> nodes_by_paint{};
};

struct Legend {
  std::string title;  // Empty without a heat map.
  std::string low;
  std::string high;
};

struct Scene {
  const Model* model = nullptr;
  const Graph* graph = nullptr;
  const Groups* groups = nullptr;
  Options options;

  Size size;
  std::vector<Box> boxes;  // A frame comes before what it holds.
  std::vector<Link> links;
  std::vector<Line> lines;
  std::vector<Point> points;
  std::vector<Label> labels;

  std::vector<BoxId> box_of_node;       // Its own, or that of the folded group that hides it.
  std::vector<BoxId> box_of_value;      // For inputs and outputs; else kNone.
  std::vector<BoxId> box_of_group;      // Its frame, or the box that hides it; kNone if dissolved.
  std::vector<GroupSummary> summaries;  // Per group.
  std::string usual_device;

  std::vector<std::string> notes;  // Per box; empty without an overlay.
  std::vector<std::string> own_colors;
  Legend legend;

  Curve curve(const Line& line, uint32_t first) const;
  Point end_of(const Line& line) const { return points[line.first_point + line.point_count - 1]; }
  // Whether a value is drawn as a row in its users, rather than as an edge.
  bool is_row(ValueId value) const;
};

// The overlay is null, the name of a cost, or a page's annotations. Costs are per node, and may be
// empty if the graph is flat and the overlay names none. The scene refers to the model and folding.
Scene build_scene(const Model& model, GraphId graph, const Options& options, const Folding& folding,
                  const std::vector<Cost>& costs, const Datum& overlay);

void outline(Scene& scene, const Folding& folding, const std::vector<Cost>& costs);
void apply_overlay(Scene& scene, const Datum& overlay, const std::vector<Cost>& costs);
void arrange(Scene& scene);

}  // namespace netloupe::scene
