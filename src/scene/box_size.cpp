// Measures the text of a box. web/src/picture/box-markup.ts draws it with the same margins.
#include <cmath>

#include "scene/box_text.h"
#include "scene/font.h"

namespace netloupe::scene {
namespace {

constexpr double kColumnGap = 10;
constexpr double kSummaryGap = 6;
constexpr double kBadgeMargin = 4;
constexpr double kSectionGap = 2;
constexpr double kLeastWidth = 44;
constexpr double kMemberPitch = 7;
constexpr double kWidestMembers = 280;

// Room at either end of a title, for round ends or an icon.
double side_room(BoxKind kind) {
  switch (kind) {
    case BoxKind::kNode: return kBoxPadding + 1;
    case BoxKind::kGroup:
    case BoxKind::kTab: return kBoxPadding + 16;
    default: return kBoxPadding + 6;
  }
}

void measure_badge(Badge& badge) {
  if (badge.text.empty()) return;
  badge.width = std::ceil(text_width(badge.text, kBadgeFont)) + 2 * kBadgeMargin;
}

double row_width(const Scene& scene, const Box& box, const BoxText& text, const Row& row) {
  const double right = text_width(row.right, kRowFont);
  switch (row.kind) {
    case RowKind::kTitle:
      return (text.exception.width > 0 ? kBadgeMargin : 0) + text_width(row.left, kTitleFont) +
             (right > 0 ? kSummaryGap + right : 0) + text.exception.width + text.more.width +
             2 * side_room(box.kind);
    case RowKind::kDetail:
      return text_width(row.left, kRowFont) +
             2 * (box.kind == BoxKind::kGroup ? kBoxPadding : side_room(box.kind));
    case RowKind::kMembers:
      return std::min(kMemberPitch * static_cast<double>(scene.group(box.id).members.size()),
                      kWidestMembers) +
             2 * kBoxPadding;
    default:
      return text_width(row.left, {kRowFont.size, row.kind == RowKind::kActivation}) +
             (right > 0 ? kColumnGap + right : 0) + 2 * kBoxPadding;
  }
}

double row_height(RowKind kind) {
  switch (kind) {
    case RowKind::kTitle: return 18;
    case RowKind::kSubgraph:
    case RowKind::kMembers: return 16;
    case RowKind::kActivation: return 13;
    case RowKind::kMix: return 10;
    default: return 11;
  }
}

bool is_table_row(RowKind kind) { return kind == RowKind::kWeight || kind == RowKind::kAttribute; }

}  // namespace

BoxText box_text(const Scene& scene, BoxId box) {
  const Box& subject = scene.boxes[box];
  BoxText text = describe_box(scene, box);
  measure_badge(text.exception);
  measure_badge(text.more);

  double width = kLeastWidth;
  double top = 0;
  bool in_table = false;
  for (Row& row : text.rows) {
    if (is_table_row(row.kind) != in_table) top += in_table ? kSectionGap : 1;
    in_table = is_table_row(row.kind);
    row.top = top;
    row.height = row_height(row.kind);
    top += row.height;
    width = std::max(width, row_width(scene, subject, text, row));
  }
  const bool is_pill = subject.kind != BoxKind::kNode && text.rows.back().kind == RowKind::kDetail;
  // An even width puts the middle, where edges meet the box, on a whole pixel.
  text.size = {2 * std::ceil(width / 2), top + (in_table || is_pill ? kSectionGap + 1 : 0)};
  return text;
}

}  // namespace netloupe::scene
