#include "scene/items.h"

#include <cmath>

#include "scene/font.h"
#include "scene/value_text.h"

namespace netloupe::scene {
namespace {

// Whatever is smaller is never cut, so that it needn't be drawn again as the view moves.
constexpr double kLongestUncut = 2048;
constexpr size_t kLongestNote = 48;
constexpr double kNoteMargin = 4;

int32_t whole(double number) {
  return static_cast<int32_t>(std::clamp<double>(std::floor(number + 0.5), INT32_MIN, INT32_MAX));
}

seam::Omittable<bool> if_true(bool flag) {
  if (flag) return true;
  return {};
}

seam::Omittable<api::BadgeItem> badge_item(const Badge& badge) {
  if (badge.text.empty()) return {};
  return api::BadgeItem{badge.text, whole(badge.width)};
}

class ItemMaker {
 public:
  ItemMaker(const StyledScene& styled, Point origin, const std::optional<Rect>& clip)
      : scene_(styled.scene),
        coloring_(styled.coloring),
        emphases_(styled.emphases),
        origin_(origin),
        clip_(clip) {}

  api::FrameItem frame(BoxId id) const {
    Rect rect = scene_.rects[id];
    if (clip_ && rect.extent() > clip_->extent() + kLongestUncut) {
      rect = intersection(rect, clip_->grown(kLongestUncut));
    }
    return {whole(rect.x - origin_.x), whole(rect.y - origin_.y), whole(rect.width),
            whole(rect.height)};
  }

  void add_line(api::SceneItems& items, uint32_t id) const {
    const Line& line = scene_.lines[id];
    const Link& link = scene_.links[line.link];
    const std::vector<Curve> curves = visible_curves(line);
    if (curves.empty()) return;
    api::LineItem item{.kind = link.kind, .emphasis = emphases_.lines[id]};
    if (link.value != kNone) item.value = link.value;
    item.arrow =
        line.arrives && link.kind != LinkKind::kOrder && curves.back()[3] == scene_.end_of(line);
    item.begin = static_cast<uint32_t>(items.curves.size());
    for (const Curve& curve : curves) {
      for (const Point point : curve) {
        items.curves.push_back(whole((point.x - origin_.x) * 10));
        items.curves.push_back(whole((point.y - origin_.y) * 10));
      }
    }
    item.end = static_cast<uint32_t>(items.curves.size());
    items.lines.push_back(item);
  }

  api::LabelItem label(uint32_t id) const {
    const Label& label = scene_.labels[id];
    const Caption caption = caption_of(scene_, label.value);
    return {.x = whole(label.rect.x - origin_.x),
            .y = whole(label.rect.y - origin_.y),
            .value = label.value,
            .name = caption.name,
            .type = caption.type,
            .shape = caption.shape,
            .inferred = scene_.graph->values[label.value].inferred,
            .emphasis = emphases_.values[label.value]};
  }

  api::BoxItem box(BoxId id, bool title_only) const {
    const Box& box = scene_.boxes[id];
    const Rect& rect = scene_.rects[id];
    BoxText text = box_text(scene_, id);
    api::BoxItem item{
        .kind = box.kind,
        .id = box.id,
        .x = whole(rect.x - origin_.x),
        .y = whole(rect.y - origin_.y),
        .width = whole(rect.width),
        .height = whole(rect.height),
        .paint = paint_name(coloring_.paints[id]),
        .color = coloring_.own_color(coloring_.paints[id]),
        .emphasis = emphases_.boxes[id],
        .focused = if_true(id == emphases_.focus),
        .auxiliary = if_true(box.kind == BoxKind::kNode && scene_.graph->nodes[box.id].auxiliary),
        .stacked = if_true(box.kind == BoxKind::kGroup || box.values > 1 || has_subgraph(text)),
        .exception = badge_item(text.exception)};
    if (title_only) {
      text.rows = {{.left = text.rows[0].left, .height = rect.height}};
    } else {
      item.more = badge_item(text.more);
      // The overlay of devices would say it twice.
      if (!coloring_.notes.empty() && coloring_.notes[id] != text.exception.text)
        item.note = note(id);
      if (box.kind == BoxKind::kGroup) add_group_details(item);
    }
    for (Row& row : text.rows) item.rows.push_back(row_item(std::move(row)));
    return item;
  }

 private:
  static bool has_subgraph(const BoxText& text) {
    return std::ranges::contains(text.rows, RowKind::kSubgraph, &Row::kind);
  }

  std::vector<Curve> visible_curves(const Line& line) const {
    const bool is_cut = clip_ && line.bounds.extent() > kLongestUncut;
    std::vector<Curve> curves;
    for (uint32_t first = 0; first + 3 < line.point_count; first += 3) {
      if (is_cut) {
        clip_curve(scene_.curve(line, first), *clip_, kLongestUncut, curves);
      } else {
        curves.push_back(scene_.curve(line, first));
      }
    }
    return curves;
  }

  seam::Omittable<api::BadgeItem> note(BoxId id) const {
    const std::string text = shown_text(coloring_.notes[id], kLongestNote);
    return badge_item({text, text_width(text, kBadgeFont) + 2 * kNoteMargin});
  }

  void add_group_details(api::BoxItem& item) const {
    item.differing.emplace();
    for (const GroupId member : scene_.group(item.id).members) {
      item.differing->push_back(scene_.group(member).differs ? 1 : 0);
    }
    if (coloring_.replaces_categories) return;
    const GroupSummary& summary = scene_.summaries[item.id];
    item.mix.emplace();
    for (Paint paint = 0; paint < summary.nodes_by_paint.size(); ++paint) {
      const uint32_t nodes = summary.nodes_by_paint[paint];
      if (nodes > 0) item.mix->push_back({paint_name(paint), nodes});
    }
  }

  api::RowItem row_item(Row row) const {
    api::RowItem item{row.kind,       std::move(row.left), std::move(row.right),
                      whole(row.top), whole(row.height),   if_true(row.is_inferred)};
    if (row.kind == RowKind::kWeight && emphases_.values[row.id] > Emphasis::kPlain) {
      item.emphasis = emphases_.values[row.id];
    }
    return item;
  }

  const Scene& scene_;
  const Coloring& coloring_;
  const Emphases& emphases_;
  Point origin_;
  std::optional<Rect> clip_;
};

}  // namespace

api::SceneItems detailed_items(const StyledScene& styled, const ItemIds& ids, Point origin,
                               const std::optional<Rect>& clip) {
  const ItemMaker maker(styled, origin, clip);
  api::SceneItems items;
  for (const BoxId id : ids.frames) items.frames.push_back(maker.frame(id));
  for (const uint32_t id : ids.lines) maker.add_line(items, id);
  for (const uint32_t id : ids.labels) items.labels.push_back(maker.label(id));
  for (const BoxId id : ids.boxes) items.boxes.push_back(maker.box(id, ids.titles_only));
  return items;
}

}  // namespace netloupe::scene
