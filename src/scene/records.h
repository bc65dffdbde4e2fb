// What Picture is asked, and what it answers, apart from the items to draw (items.h).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "overlay/annotations.h"
#include "scene/geometry.h"
#include "seam/record.h"
#include "view/graph_view.h"

namespace netloupe::api {

enum class FlowDirection : uint8_t { kVertical, kHorizontal };
NETLOUPE_ENUM(FlowDirection, "vertical", "horizontal")

struct SceneOptions {
  bool attributes = false;
  bool weights = true;
  bool names = false;
  bool shapes = true;
  FlowDirection direction = FlowDirection::kVertical;
  // A change of either of these forgets which groups were opened.
  view::GroupsMode groups = view::GroupsMode::kAuto;
  view::SimplifyMode simplify = view::SimplifyMode::kOff;
  bool operator==(const SceneOptions&) const = default;
  NETLOUPE_OPTIONS(SceneOptions, attributes, weights, names, shapes, direction, groups, simplify)
};

// Carries a user's open groups over to the same model, opened again with more files.
struct OpenGroups {
  uint32_t out_of = 0;  // With another number of groups, the indexes mean nothing.
  std::vector<view::GroupId> indexes;
  NETLOUPE_RECORD(OpenGroups, out_of, indexes)
};

struct ShowRequest {
  GraphId graph = 0;
  SceneOptions options;
  // The overlay: the key of a column, or a page's own data.
  std::string column;
  seam::Omittable<Annotations> annotations;
  seam::Omittable<view::GroupId> toggle;  // A group to open or fold.
  seam::Omittable<view::Target> reveal;   // Opens the groups that hide it.
  seam::Omittable<bool> fold_all;         // Folds every open group.
  seam::Omittable<OpenGroups> open_groups;
  NETLOUPE_OPTIONS(ShowRequest, fold_all, graph, options, column, annotations, toggle, reveal,
                   open_groups)
};

// The scale of a heat map, from its palest to its strongest colour.
struct HeatScale {
  std::string title, low, high;
  NETLOUPE_RECORD(HeatScale, title, low, high)
};

struct ColorKeyEntry {
  std::string label;
  std::string paint;  // A colour of the palette, or "own" for `color`.
  seam::Omittable<std::string> color;
  NETLOUPE_RECORD(ColorKeyEntry, label, paint, color)
};

// What the colours of an overlay's categories mean.
struct ColorKey {
  std::string title;
  std::vector<ColorKeyEntry> entries;
  NETLOUPE_RECORD(ColorKey, title, entries)
};

struct SceneInfo {
  GraphId graph;
  int64_t width, height;
  bool grouped;  // It is drawn in groups, be they open or folded.
  OpenGroups open_groups;
  bool simplified;
  uint32_t folded_nodes;  // How many nodes the simplified graph draws as a part of another's box.
  std::optional<HeatScale> legend;
  std::optional<ColorKey> color_key;
  NETLOUPE_RECORD(SceneInfo, graph, width, height, grouped, open_groups, simplified, folded_nodes,
                  legend, color_key)
};

enum class HighlightMode : uint8_t { kMatches, kTrace };
NETLOUPE_ENUM(HighlightMode, "matches", "trace")

// Matches light up, and a trace dims all else. Indexes that the graph doesn't have are ignored.
struct Highlight {
  Ints nodes, values;
  HighlightMode mode = HighlightMode::kMatches;
  NETLOUPE_RECORD(SceneHighlight, nodes, values, mode)
};

struct ScenePoint {
  double x = 0, y = 0;
  NETLOUPE_RECORD(ScenePoint, x, y)
};

struct SceneSize {
  double width = 0, height = 0;
  NETLOUPE_RECORD(SceneSize, width, height)
};

// The point in the middle of the screen, and the pixels per unit.
struct SceneCamera {
  double x, y, scale;
  NETLOUPE_RECORD(SceneCamera, x, y, scale)
};

// The box that stands for a target.
// A box to hold in place across a new layout.
struct Anchor {
  view::Target target;
  ScenePoint anchor_point;
  NETLOUPE_RECORD(Anchor, target, anchor_point)
};

struct BoxLocation {
  std::optional<view::Target> target;
  scene::Rect rect;
  ScenePoint anchor_point;  // It stays put when the box grows.
  bool hidden;              // A folded group hides the target, and this is that group's box.
  std::string text;         // For a screen reader.
  seam::Omittable<view::GroupId> enclosing_group;  // The open group around it.
  seam::Omittable<view::GroupId> folded_group;     // The group that opens in its place.
  seam::Omittable<GraphId> subgraph;               // Its first.
  NETLOUPE_RECORD(BoxLocation, target, rect, anchor_point, hidden, text, enclosing_group,
                  folded_group, subgraph)
};

struct GroupSummary {
  view::GroupId id;
  std::string_view title, contents;
  uint32_t node_count;
  NETLOUPE_RECORD(GroupSummary, id, title, contents, node_count)
};

struct Hit {
  std::optional<view::Target> target;
  bool edge = false;
  std::string tip;
  seam::Omittable<view::GroupId> enclosing_group;  // The innermost open one, if nothing is hit.
  seam::Omittable<GraphId> subgraph;               // If it is one of a node's subgraph rows.
  NETLOUPE_RECORD(Hit, target, edge, tip, enclosing_group, subgraph)
};

enum class FocusStep : uint8_t { kOnward, kBack, kPrevious, kNext, kFirst, kLast };
NETLOUPE_ENUM(FocusStep, "onward", "back", "previous", "next", "first", "last")

struct SceneExport {
  uint32_t id;
  uint32_t pieces;
  SceneInfo scene;
  NETLOUPE_RECORD(SceneExport, id, pieces, scene)
};

}  // namespace netloupe::api
