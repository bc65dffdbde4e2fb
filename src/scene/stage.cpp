#include "scene/stage.h"

#include <cmath>
#include <utility>

#include "io/error.h"
#include "io/limits.h"
#include "json/parse.h"
#include "json/writer.h"
#include "scene/emphasis.h"
#include "scene/places.h"
#include "scene/sheet.h"
#include "scene/studio.h"
#include "scene/walk.h"

namespace netloupe::scene {
namespace {

constexpr double kFarthest = 1e12;
constexpr double kSmallest = 1e-3;

double number(const Datum& datum, double least = -kFarthest) {
  const double given = datum.as_float().value_or(0);
  return std::isnan(given) ? least : std::clamp(given, least, kFarthest);
}

Point point_from(const Datum& point) { return {number(point["x"]), number(point["y"])}; }

Size size_from(const Datum& size) {
  return {number(size["width"], kSmallest), number(size["height"], kSmallest)};
}

Rect rect_from(const Datum& rect) {
  const Point corner = point_from(rect);
  const Size size = size_from(rect);
  return {corner.x, corner.y, size.width, size.height};
}

void write_target(JsonWriter& json, Target target) {
  static constexpr std::array<const char*, 4> kKinds{"", "node", "value", "group"};
  json.key("target");
  if (target.kind == TargetKind::kNothing) {
    json.null();
    return;
  }
  json.begin_object().field("kind", kKinds[std::to_underlying(target.kind)]);
  json.field("id", target.id).end_object();
}

void write_index(JsonWriter& json, const char* name, uint32_t index) {
  if (index != kNone) json.field(name, index);
}

JsonWriter& write_point(JsonWriter& json, Point point) {
  return json.field("x", point.x).field("y", point.y);
}

void write_scene(JsonWriter& json, const Scene& scene) {
  json.field("graph", scene.graph - scene.model->graphs.data())
      .field("width", std::ceil(scene.size.width))
      .field("height", std::ceil(scene.size.height))
      .field("grouped", !scene.box_of_group.empty())
      .key("legend");
  if (scene.legend.title.empty()) {
    json.null();
    return;
  }
  json.begin_object().field("title", scene.legend.title).field("low", scene.legend.low);
  json.field("high", scene.legend.high).end_object();
}

bool is_hidden(const Scene& scene, Target target) {
  for (GroupId group = group_around(*scene.graph, *scene.groups, target); group != kNone;
       group = scene.groups->groups[group].parent) {
    const BoxId box = scene.box_of_group[group];
    if (box != kNone) return scene.boxes[box].kind == BoxKind::kGroup;
  }
  return false;
}

// Describes the box that stands for a target.
std::string place_json(const Scene& scene, BoxId id, Target target) {
  if (id == kNone) return "null";
  const Box& box = scene.boxes[id];
  JsonWriter json;
  json.begin_object().field("hidden", is_hidden(scene, target));
  json.field("text", spoken_text(scene, id));
  write_target(json, target);
  write_point(json.key("anchorPoint").begin_object(), foothold(scene, id)).end_object();
  write_point(json.key("rect").begin_object(), {box.rect.x, box.rect.y});
  json.field("width", box.rect.width).field("height", box.rect.height).end_object();
  if (box.frame != kNone) json.field("enclosingGroup", scene.boxes[box.frame].id);
  if (box.kind == BoxKind::kNode && !scene.graph->nodes[box.id].subgraphs.empty()) {
    write_index(json, "subgraph", scene.graph->nodes[box.id].subgraphs[0].graph);
  }
  return json.end_object().take();
}

std::string place_json(const Scene& scene, BoxId id) {
  return place_json(scene, id, id == kNone ? Target{} : scene.boxes[id].target());
}

struct Picture {
  Scene scene;
  Emphases emphases;
};

}  // namespace

struct Stage::State {
  Studio studio;
  Picture shown;
  Highlight highlight;
  Target selection;
  Walker walker;
  std::vector<std::unique_ptr<Picture>> exports;

  const Scene& scene() const {
    if (shown.scene.graph == nullptr) fail("no graph is on show");
    return shown.scene;
  }

  void focus_on(Walker where) {
    // In a group that has just been opened, the keyboard starts at the first member.
    while (where.box != kNone && shown.scene.boxes[where.box].kind == BoxKind::kFrame) {
      where.box += 2;
    }
    walker = where;
    shown.emphases.focus = walker.box;
  }
};

Stage::Stage(const Model& model) : state_(new State{Studio(model)}) {}

Stage::~Stage() = default;

void Stage::model_changed() { state_->studio.forget_costs(); }

std::string Stage::show(const std::string& request) {
  State& state = *state_;
  const Datum parsed = parse_json(request);
  Scene scene = state.studio.compose(parsed, false);
  Target focus;
  if (scene.graph != state.shown.scene.graph) {
    state.highlight = {};
    state.selection = {};
  } else if (const std::optional<int64_t> toggled = parsed["toggle"].as_int()) {
    focus = {TargetKind::kGroup, static_cast<GroupId>(*toggled)};
  } else if (state.walker.box != kNone) {
    focus = state.shown.scene.boxes[state.walker.box].target();
  }
  state.shown.scene = std::move(scene);
  state.shown.emphases = emphasize(state.scene(), state.highlight, state.selection);
  state.focus_on({box_of(state.scene(), focus)});

  JsonWriter json;
  write_scene(json.begin_object(), state.scene());
  return json.end_object().take();
}

std::string Stage::mark(const std::string& request) {
  State& state = *state_;
  const Scene& scene = state.scene();
  const Datum changes = parse_json(request);
  for (const Attribute& change : changes.fields()) {
    const Datum& given = change.value;
    if (change.name == "highlight") {
      state.highlight = {given["nodes"].as_ints(), given["values"].as_ints(),
                         given["mode"].as_text() == "trace"};
      continue;
    }
    const BoxId box = box_of(scene, target_from(given));
    state.selection = box == kNone ? Target{} : target_from(given);
    if (box != state.walker.box) state.walker = {box};
  }
  state.shown.emphases = emphasize(scene, state.highlight, state.selection);
  state.focus_on(state.walker);
  return "null";
}

std::string Stage::view(const std::string& request) {
  const Datum parsed = parse_json(request);
  return sheet_json(state_->scene(), state_->shown.emphases, rect_from(parsed["area"]),
                    size_from(parsed["pixel"]), point_from(parsed["origin"]));
}

std::string Stage::opening(const std::string& request) {
  const Camera camera = opening_camera(state_->scene(), size_from(parse_json(request)));
  JsonWriter json;
  return write_point(json.begin_object(), camera.center)
      .field("scale", camera.scale)
      .end_object()
      .take();
}

std::string Stage::locate(const std::string& request) {
  const Target target = target_from(parse_json(request));
  return place_json(state_->scene(), box_of(state_->scene(), target), target);
}

std::string Stage::anchor(const std::string& request) {
  const Scene& scene = state_->scene();
  const Target target = anchor_in(scene, rect_from(parse_json(request)), state_->selection);
  return place_json(scene, box_of(scene, target), target);
}

std::string Stage::pick(const std::string& request) {
  const Scene& scene = state_->scene();
  const Datum parsed = parse_json(request);
  const Hit hit = hit_at(scene, point_from(parsed), number(parsed["reach"], kSmallest));
  JsonWriter json;
  write_target(json.begin_object().field("edge", hit.is_edge), hit.target);
  write_index(json, "subgraph", hit.subgraph);
  write_index(json, "enclosingGroup", hit.surround);
  json.field("tip", printable(tip_text(scene, hit.target)));
  return json.end_object().take();
}

std::string Stage::jump(const std::string& request) {
  const Scene& scene = state_->scene();
  const Datum parsed = parse_json(request);
  const auto value = static_cast<ValueId>(parsed["value"].as_int().value_or(0));
  const BoxId end = far_end(scene, value, rect_from(parsed["view"]));
  if (end != kNone) state_->focus_on({end});
  return place_json(scene, end);
}

std::string Stage::step(const std::string& request) {
  static constexpr std::array<std::string_view, 6> kSteps{"onward", "back",  "previous",
                                                          "next",   "first", "last"};
  const Scene& scene = state_->scene();
  const Datum parsed = parse_json(request);
  const auto* const known =
      std::find(kSteps.data(), kSteps.data() + kSteps.size(), parsed["step"].as_text());
  const auto index = static_cast<size_t>(known - kSteps.data());
  const bool is_to_an_end = index >= std::to_underlying(Step::kFirst) && index < kSteps.size();

  // Walking starts from what is in view.
  const Rect view = rect_from(parsed["view"]);
  const BoxId here = state_->walker.box;
  if (!is_to_an_end && (here == kNone || !scene.boxes[here].rect.touches(view))) {
    state_->focus_on({first_stop_in(scene, view)});
  } else if (index < kSteps.size()) {
    state_->focus_on(walk(scene, state_->walker, static_cast<Step>(index)));
  }
  return place_json(scene, state_->walker.box);
}

std::string Stage::begin_export(const std::string& request) {
  auto picture = std::make_unique<Picture>(state_->studio.compose(parse_json(request), true));
  picture->emphases = emphasize(picture->scene, {}, {});
  JsonWriter json;
  write_scene(json.begin_object(), picture->scene);
  json.field("export", state_->exports.size()).field("pieces", piece_count(picture->scene));
  state_->exports.push_back(std::move(picture));
  return json.end_object().take();
}

std::string Stage::export_piece(const std::string& request) {
  const Datum parsed = parse_json(request);
  std::unique_ptr<Picture>& picture = state_->exports[checked_index(
      parsed["export"].as_int().value_or(-1), state_->exports.size(), "the export", "exports")];
  const int64_t piece = parsed["piece"].as_int().value_or(-1);
  if (picture && piece >= 0 && piece < piece_count(picture->scene)) {
    return piece_json(picture->scene, picture->emphases, static_cast<uint32_t>(piece));
  }
  picture.reset();
  return "null";
}

}  // namespace netloupe::scene
