#include "scene/picture.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/error.h"
#include "io/limits.h"
#include "io/on_demand.h"
#include "scene/hit_test.h"
#include "scene/places.h"
#include "scene/tile.h"

namespace netloupe::scene {
namespace {

// Numbers from the page may be anything.
constexpr double kFarthest = 1e12;
constexpr double kSmallest = 1e-3;

double bounded(double number, double least = -kFarthest) {
  return std::isnan(number) ? least : std::clamp(number, least, kFarthest);
}

Point bounded(api::ScenePoint point) { return {bounded(point.x), bounded(point.y)}; }

Size bounded(api::SceneSize size) {
  return {bounded(size.width, kSmallest), bounded(size.height, kSmallest)};
}

Rect bounded(const Rect& rect) {
  return {bounded(rect.x), bounded(rect.y), bounded(rect.width, kSmallest),
          bounded(rect.height, kSmallest)};
}

view::FoldOptions fold_options(const api::SceneOptions& options) {
  return {options.groups, options.simplify};
}

uint32_t folded_node_count(const Scene& scene) {
  uint32_t count = 0;
  for (GroupId id = 0; id < scene.folding.folds.size(); ++id) {
    const view::Group& group = scene.group(id);
    const bool is_folded = scene.folding.folds[id] == view::Fold::kFolded;
    if (is_folded && group.kind == view::GroupKind::kLayer) count += group.node_count - 1;
  }
  return count;
}

api::OpenGroups open_groups_of(const view::Folding& folding) {
  api::OpenGroups open{.out_of = static_cast<uint32_t>(folding.folds.size())};
  for (view::GroupId group = 0; group < open.out_of; ++group) {
    if (folding.folds[group] == view::Fold::kOpen) open.indexes.push_back(group);
  }
  return open;
}

void restore(const api::OpenGroups& open, view::Folding& folding) {
  if (open.out_of != folding.folds.size()) return;
  for (const view::GroupId group : open.indexes) {
    if (group < open.out_of && folding.folds[group] == view::Fold::kFolded) {
      folding.folds[group] = view::Fold::kOpen;
    }
  }
}

api::SceneInfo describe_scene(const StyledScene& styled) {
  const Scene& scene = styled.scene;
  return {.graph = scene.graph_id,
          .width = static_cast<int64_t>(std::ceil(scene.size.width)),
          .height = static_cast<int64_t>(std::ceil(scene.size.height)),
          .grouped = scene.folding.hierarchy->has_blocks,
          .open_groups = open_groups_of(scene.folding),
          .simplified = scene.folding.hierarchy->simplified.has_value(),
          .folded_nodes = folded_node_count(scene),
          .legend = styled.coloring.scale,
          .color_key = styled.coloring.key};
}

// Opens one group at a time, so that no more opens than the target needs.
void reveal(const Model& model, GraphId graph, view::Folding& folding, Target target) {
  const view::Hierarchy& hierarchy = *folding.hierarchy;
  if (target.kind == TargetKind::kNode && target.id < hierarchy.groups.group_of.size()) {
    // Where a node is needs no search, which spares a large graph a view for each level.
    const GroupId innermost = hierarchy.groups.group_of[target.id];
    const simplify::Box* layer = hierarchy.layer_of(target.id);
    const bool stands_for_layer = layer && layer->nodes.size() > 1 && layer->main == target.id;
    folding.open(stands_for_layer ? hierarchy.groups.groups[innermost].parent : innermost);
    return;
  }
  while (true) {
    const GroupId hiding = view::build_view(model, graph, folding).group_hiding(target);
    if (hiding == kNone) return;
    folding.open(hiding);
  }
}

bool has_overlay(const api::ShowRequest& request) {
  return request.annotations || !request.column.empty();
}

void check_overlay(const api::ShowRequest& request, overlay::Columns& columns) {
  if (!request.annotations) columns.named(request.column);
}

// While annotations colour the picture, the layer table has them too.
const overlay::Column* overlay_column(const Model& model, const api::ShowRequest& request,
                                      overlay::Columns& columns) {
  if (!request.annotations) return &columns.named(request.column);
  columns.set(overlay::annotation_column(model, *request.annotations));
  return &columns.named(overlay::kAnnotationsKey);
}

}  // namespace

const Scene& Picture::scene() const {
  if (shown_.scene.graph == nullptr) fail("no graph is on show");
  return shown_.scene;
}

view::Folding Picture::folding_for(const api::ShowRequest& request) const {
  const GraphId graph =
      checked_index(request.graph, model_.graphs.size(), "the graph's index", "graphs");
  // Every refusal comes here, before anything is held: see -fignore-exceptions in CMakeLists.txt.
  if (has_overlay(request)) on_demand<check_overlay>(request, columns_);
  const view::FoldOptions options = fold_options(request.options);
  const bool is_known = graph < foldings_.size() && foldings_[graph].folding.hierarchy &&
                        foldings_[graph].options == options;
  return is_known ? foldings_[graph].folding : view::initial_folding(model_, graph, options);
}

void Picture::lay_out(const api::ShowRequest& request, const view::Folding& folding) {
  Target focused;
  if (shown_.scene.graph != &model_.graphs[request.graph]) {
    highlight_ = {};
    selection_ = {};
  } else if (request.toggle) {
    focused = {TargetKind::kGroup, *request.toggle};
  } else if (focus_.box != kNone) {
    focused = shown_.scene.boxes[focus_.box].target();
  }
  // A group's number means nothing among other groups.
  if (focused.kind == TargetKind::kGroup && folding.hierarchy != shown_.scene.folding.hierarchy)
    focused = {};

  shown_.scene =
      build_scene(view::build_view(model_, request.graph, folding), request.options, columns_);
  is_stale_ = false;
  foldings_.resize(std::max<size_t>(foldings_.size(), request.graph + 1));
  foldings_[request.graph] = {fold_options(request.options), folding};
  focus_ = {shown_.scene.box_of(focused)};
  refresh_emphases();
}

api::SceneInfo Picture::show(const api::ShowRequest& request) {
  view::Folding folding = folding_for(request);
  if (request.open_groups) restore(*request.open_groups, folding);
  if (request.toggle && *request.toggle < folding.folds.size()) folding.toggle(*request.toggle);
  if (request.fold_all.value_or(false)) {
    std::ranges::replace(folding.folds, view::Fold::kOpen, view::Fold::kFolded);
  }
  if (request.reveal) reveal(model_, request.graph, folding, *request.reveal);

  if (!request.annotations && request.column != overlay::kAnnotationsKey) {
    columns_.remove(overlay::kAnnotationsKey);
  }
  const overlay::Column* column =
      has_overlay(request) ? on_demand<overlay_column>(model_, request, columns_) : nullptr;

  if (is_stale_ || folding != shown_.scene.folding || request.options != shown_.scene.options) {
    lay_out(request, folding);
  }
  shown_.coloring = color_boxes(shown_.scene, column);
  return describe_scene(shown_);
}

void Picture::focus_on(Focus focus) {
  // In a group that has just been opened, the keyboard starts at the first member.
  while (focus.box != kNone && shown_.scene.boxes[focus.box].kind == BoxKind::kFrame)
    focus.box += 2;
  focus_ = focus;
  shown_.emphases.focus = focus.box;
}

void Picture::refresh_emphases() {
  shown_.emphases = emphasize(scene(), highlight_, selection_);
  focus_on(focus_);
}

void Picture::select(const std::optional<Target>& target) {
  const BoxId box = target ? scene().box_of(*target) : kNone;
  selection_ = box == kNone ? Target{} : *target;
  // Deselecting leaves the keyboard where it was.
  if (box != kNone && box != focus_.box) focus_ = {box};
  refresh_emphases();
}

void Picture::highlight(const std::optional<api::Highlight>& highlight) {
  highlight_ = highlight.value_or(api::Highlight{});
  refresh_emphases();
}

api::SceneItems Picture::items_in(const Rect& area, api::SceneSize pixel,
                                  api::ScenePoint origin) const {
  scene();
  return tile_items(shown_, bounded(area), bounded(pixel), bounded(origin));
}

api::SceneCamera Picture::opening_camera(api::SceneSize screen) const {
  return scene::opening_camera(scene(), bounded(screen));
}

std::optional<api::BoxLocation> Picture::locate(const Target& target) const {
  return location_of(scene(), target);
}

std::optional<api::Anchor> Picture::anchor(const Rect& view) const {
  const Target target = anchor_in(scene(), bounded(view), selection_);
  const BoxId box = scene().box_of(target);
  if (box == kNone) return std::nullopt;
  return api::Anchor{target, anchor_point(scene(), box)};
}

api::Hit Picture::hit_test(api::ScenePoint point, double reach) const {
  return scene::hit_test(scene(), bounded(point), bounded(reach, kSmallest));
}

std::vector<NodeId> Picture::layer_nodes(GraphId graph, NodeId node) const {
  if (graph >= foldings_.size() || !foldings_[graph].folding.hierarchy) return {};
  checked_index(node, model_.graphs[graph].nodes.size(), "the node", "nodes");
  const simplify::Box* layer = foldings_[graph].folding.hierarchy->layer_of(node);
  return layer && layer->nodes.size() > 1 ? layer->nodes : std::vector<NodeId>{};
}

std::vector<api::GroupSummary> Picture::groups() const {
  std::vector<api::GroupSummary> found;
  const std::vector<view::Fold>& folds = scene().folding.folds;
  for (GroupId id = 0; id < folds.size(); ++id) {
    const view::Group& group = scene().group(id);
    if (group.kind == view::GroupKind::kLayer || folds[id] == view::Fold::kDissolved) continue;
    found.push_back({id, group.title, group.contents, group.node_count});
  }
  return found;
}

std::optional<api::BoxLocation> Picture::focus(const Target& target) {
  const BoxId box = scene().box_of(target);
  if (box != kNone) focus_on({box});
  return location_of(scene(), box);
}

std::optional<api::BoxLocation> Picture::jump(ValueId value, const Rect& view) {
  const BoxId end = far_end(scene(), value, bounded(view));
  if (end != kNone) focus_on({end});
  return location_of(scene(), end);
}

std::optional<api::BoxLocation> Picture::step(std::optional<api::FocusStep> step,
                                              const Rect& view) {
  const Scene& shown = scene();
  const bool is_to_an_end = step && *step >= api::FocusStep::kFirst;
  // Moving starts from what is in view.
  if (!is_to_an_end && (focus_.box == kNone || !shown.rects[focus_.box].touches(bounded(view)))) {
    focus_on({first_stop_in(shown, bounded(view))});
  } else if (step) {
    focus_on(moved_focus(shown, focus_, *step));
  }
  return location_of(shown, focus_.box);
}

api::SceneExport Picture::begin_export(const api::ShowRequest& request) {
  const view::Folding folding = folding_for(request);
  std::optional<overlay::Column> column;
  if (request.annotations) {
    column = overlay::annotation_column(model_, *request.annotations);
  } else if (!request.column.empty()) {
    column = columns_.named(request.column);
  }
  auto styled = std::make_unique<StyledScene>(
      build_scene(view::build_view(model_, request.graph, folding), request.options, columns_));
  styled->coloring = color_boxes(styled->scene, column ? &*column : nullptr);
  styled->emphases = emphasize(styled->scene, {}, {});
  const api::SceneExport begun{static_cast<uint32_t>(exports_.size()), piece_count(styled->scene),
                               describe_scene(*styled)};
  exports_.push_back(std::move(styled));
  return begun;
}

std::optional<api::SceneItems> Picture::export_piece(uint32_t id, int64_t piece) {
  std::unique_ptr<StyledScene>& styled =
      exports_[checked_index(id, exports_.size(), "the export", "exports")];
  if (styled && piece >= 0 && piece < piece_count(styled->scene)) {
    return piece_items(*styled, static_cast<uint32_t>(piece));
  }
  styled.reset();
  return std::nullopt;
}

}  // namespace netloupe::scene
