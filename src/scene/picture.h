// The drawing of one model: the scene on show, what is marked in it, and each graph's open groups.
// web/src/picture/renderer.ts is its caller.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "overlay/columns.h"
#include "scene/focus.h"
#include "scene/items.h"
#include "scene/records.h"

namespace netloupe::scene {

class Picture {
 public:
  Picture(const Model& model, overlay::Columns& columns) : model_(model), columns_(columns) {}

  // Shapes were inferred again. The scene keeps its layout until the next show().
  void model_changed() { is_stale_ = true; }

  // Lays the graph out, unless only the overlay is new. The methods below need a scene.
  api::SceneInfo show(const api::ShowRequest& request);
  void select(const std::optional<Target>& target);
  void highlight(const std::optional<api::Highlight>& highlight);

  // What to draw of an area. `pixel` is the part of the scene that one pixel covers.
  api::SceneItems items_in(const Rect& area, api::SceneSize pixel, api::ScenePoint origin) const;
  api::SceneCamera opening_camera(api::SceneSize screen) const;
  std::optional<api::BoxLocation> locate(const Target& target) const;
  // What to hold in place across a new layout.
  std::optional<api::Anchor> anchor(const Rect& view) const;
  api::Hit hit_test(api::ScenePoint point, double reach) const;
  // The nodes that are drawn as one box with this one, itself among them; none if it is alone.
  std::vector<NodeId> layer_nodes(GraphId graph, NodeId node) const;

  // The blocks and stacks of the graph on show, be they open, folded or inside a folded one.
  std::vector<api::GroupSummary> groups() const;

  // These move the keyboard's focus: to a target, to the far end of a value's edges, or by a step.
  // Without a step, it only comes into view.
  std::optional<api::BoxLocation> focus(const Target& target);
  std::optional<api::BoxLocation> jump(ValueId value, const Rect& view);
  std::optional<api::BoxLocation> step(std::optional<api::FocusStep> step, const Rect& view);

  // Lays out a graph beside the one on show. Asking for a piece past its last ends the export.
  api::SceneExport begin_export(const api::ShowRequest& request);
  std::optional<api::SceneItems> export_piece(uint32_t id, int64_t piece);

 private:
  struct GraphFolding {
    view::FoldOptions options;
    view::Folding folding;
  };

  const Scene& scene() const;
  // As it is on screen, or else as it would open.
  view::Folding folding_for(const api::ShowRequest& request) const;
  void lay_out(const api::ShowRequest& request, const view::Folding& folding);
  void focus_on(Focus focus);
  void refresh_emphases();

  const Model& model_;
  overlay::Columns& columns_;
  std::vector<GraphFolding> foldings_;  // By graph, as far as they have been shown.

  StyledScene shown_;
  bool is_stale_ = false;
  api::Highlight highlight_;
  Target selection_;
  Focus focus_;
  std::vector<std::unique_ptr<StyledScene>> exports_;  // Null once ended.
};

}  // namespace netloupe::scene
