#include "scene/items.h"

#include <cmath>
#include <utility>

#include "scene/face.h"

namespace netloupe::scene {
namespace {

constexpr std::array<const char*, 8> kBoxKinds{"node",  "input", "captured", "output",
                                               "group", "frame", "tab",      "notice"};
constexpr std::array<const char*, 8> kStripKinds{"title",     "detail",   "note",       "weight",
                                                 "attribute", "subgraph", "activation", "mix"};
constexpr std::array<const char*, 3> kLinkKinds{"data", "control", "order"};

// Whatever is smaller is never cut, so that it needn't be drawn again as the view moves.
constexpr double kLongestUncut = 2048;

class ItemWriter {
 public:
  ItemWriter(JsonWriter& json, const Scene& scene, const Emphases& emphases, Point origin,
             const std::optional<Rect>& clip, bool titles_only)
      : json_(json),
        scene_(scene),
        emphases_(emphases),
        origin_(origin),
        clip_(clip),
        titles_only_(titles_only) {}

  void write_all(const char* name, const std::vector<uint32_t>& ids,
                 void (ItemWriter::*write)(uint32_t)) {
    json_.key(name).begin_array();
    for (const uint32_t id : ids) {
      json_.begin_object();
      (this->*write)(id);
      json_.end_object();
    }
    json_.end_array();
  }

  void write_frame(BoxId id) {
    const Rect& rect = scene_.boxes[id].rect;
    const bool is_cut = clip_ && rect.extent() > clip_->extent() + kLongestUncut;
    write_rect(is_cut ? intersection(rect, clip_->grown(kLongestUncut)) : rect);
  }

  void write_line(uint32_t id) {
    const Line& line = scene_.lines[id];
    const Link& link = scene_.links[line.link];
    const bool is_cut = clip_ && line.bounds.extent() > kLongestUncut;
    std::vector<Curve> curves;
    for (uint32_t first = 0; first + 3 < line.point_count; first += 3) {
      if (is_cut) {
        clip_curve(scene_.curve(line, first), *clip_, kLongestUncut, curves);
      } else {
        curves.push_back(scene_.curve(line, first));
      }
    }
    json_.field("kind", kLinkKinds[std::to_underlying(link.kind)])
        .field("emphasis", emphasis_name(emphases_.lines[id]))
        .field("arrow", line.arrives && link.kind != LinkKind::kOrder && !curves.empty() &&
                            curves.back()[3] == scene_.end_of(line));
    if (link.value != kNone) json_.field("value", link.value);
    json_.key("tenths").begin_array();
    for (const Curve& curve : curves) {
      for (const Point point : curve) {
        write_whole((point.x - origin_.x) * 10);
        write_whole((point.y - origin_.y) * 10);
      }
    }
    json_.end_array();
  }

  void write_label(uint32_t id) {
    const Label& label = scene_.labels[id];
    const Caption caption = caption_of(scene_, label.value);
    write_rect(label.rect);
    json_.field("value", label.value)
        .field("name", caption.name)
        .field("shape", caption.shape)
        .field("inferred", scene_.graph->values[label.value].inferred)
        .field("emphasis", emphasis_name(emphases_.values[label.value]));
  }

  void write_box(BoxId id) {
    const Box& box = scene_.boxes[id];
    Face face = face_of(scene_, id);
    if (titles_only_) {
      face.strips.resize(1);
      face.strips[0].height = box.rect.height;
    }
    write_rect(box.rect);
    write_paint(json_, scene_, box.paint);
    json_.field("kind", kBoxKinds[std::to_underlying(box.kind)])
        .field("id", box.id)
        .field("emphasis", emphasis_name(emphases_.boxes[id]));
    if (id == emphases_.focus) json_.field("focused", true);
    if (box.kind == BoxKind::kNode) write_node(scene_.graph->nodes[box.id], face);
    if (box.kind == BoxKind::kGroup) write_mix(scene_.summaries[box.id]);
    json_.key("rows").begin_array();
    for (const Strip& strip : face.strips) write_strip(strip);
    json_.end_array();
  }

 private:
  void write_whole(double number) { json_.value(static_cast<int64_t>(std::floor(number + 0.5))); }

  void write_field(const char* name, double number) {
    json_.key(name);
    write_whole(number);
  }

  void write_rect(const Rect& rect) {
    write_field("x", rect.x - origin_.x);
    write_field("y", rect.y - origin_.y);
    write_field("width", rect.width);
    write_field("height", rect.height);
  }

  void write_node(const Node& node, const Face& face) {
    if (node.auxiliary) json_.field("auxiliary", true);
    if (node.device.empty()) return;
    json_.key("badge").begin_object().field("unusual", node.device != scene_.usual_device);
    write_field("width", face.badge_width);
    json_.end_object();
  }

  void write_mix(const GroupSummary& summary) {
    json_.key("mix").begin_array();
    for (Paint paint = 0; paint < summary.nodes_by_paint.size(); ++paint) {
      if (summary.nodes_by_paint[paint] == 0) continue;
      json_.begin_object().field("nodes", summary.nodes_by_paint[paint]);
      write_paint(json_, scene_, paint);
      json_.end_object();
    }
    json_.end_array();
  }

  void write_strip(const Strip& strip) {
    json_.begin_object()
        .field("kind", kStripKinds[std::to_underlying(strip.kind)])
        .field("left", strip.left)
        .field("right", strip.right);
    write_field("top", strip.top);
    write_field("height", strip.height);
    if (strip.kind == StripKind::kWeight && emphases_.values[strip.id] > Emphasis::kPlain) {
      json_.field("emphasis", emphasis_name(emphases_.values[strip.id]));
    }
    json_.end_object();
  }

  JsonWriter& json_;
  const Scene& scene_;
  const Emphases& emphases_;
  Point origin_;
  std::optional<Rect> clip_;
  bool titles_only_;
};

}  // namespace

void write_items(JsonWriter& json, const Scene& scene, const Emphases& emphases, const Items& items,
                 Point origin, const std::optional<Rect>& clip) {
  ItemWriter writer(json, scene, emphases, origin, clip, items.titles_only);
  writer.write_all("frames", items.frames, &ItemWriter::write_frame);
  writer.write_all("lines", items.lines, &ItemWriter::write_line);
  writer.write_all("labels", items.labels, &ItemWriter::write_label);
  writer.write_all("boxes", items.boxes, &ItemWriter::write_box);
}

void write_paint(JsonWriter& json, const Scene& scene, Paint paint) {
  json.field("paint", paint_name(paint));
  if (paint >= kFirstOwnPaint) json.field("color", scene.own_colors[paint - kFirstOwnPaint]);
}

}  // namespace netloupe::scene
