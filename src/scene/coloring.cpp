#include "scene/coloring.h"

#include <cmath>

#include "io/on_demand.h"
#include "io/text.h"

namespace netloupe::scene {
namespace {

using overlay::Column;
using overlay::Total;

constexpr size_t kMostKeyEntries = 24;

Paint plain_paint(const view::GraphView& view, const view::Box& box) {
  switch (box.kind) {
    case view::BoxKind::kNode: {
      const Node& node = view.graph->nodes[box.id];
      return node.auxiliary ? kNeutralPaint : category_paint(node, view.drawn_layer(box.id));
    }
    case view::BoxKind::kInput:
    case view::BoxKind::kCaptured:
    case view::BoxKind::kOutput: return kTerminalPaint;
    case view::BoxKind::kNotice: return kNeutralPaint;
    default: return kGroupPaint;
  }
}

// A cost of zero is nothing to show.
bool has_heat(const Column& column, const Total& total) {
  if (!total.cell.amount) return false;
  const double amount = overlay::as_real(*total.cell.amount);
  return !std::isnan(amount) && (!column.covers_all_nodes || amount > 0);
}

// The amounts that get the palest and the strongest colour.
struct HeatRange {
  double pale = 0;
  double strong = 0;

  Paint paint_of(double amount) const {
    const double fraction = (amount - pale) / (strong - pale);
    // Also where all amounts are equal, which gives NaN.
    if (!(fraction < 1)) return kFirstHeatPaint + kHeatSteps - 1;
    return kFirstHeatPaint + static_cast<Paint>(std::max(fraction, 0.0) * kHeatSteps);
  }
};

std::optional<HeatRange> heat_range(const Column& column, const std::vector<Total>& totals) {
  double least = column.covers_all_nodes ? 0 : INFINITY;
  double most = column.covers_all_nodes ? 0 : -INFINITY;
  for (const Total& total : totals) {
    if (!has_heat(column, total)) continue;
    const double amount = overlay::as_real(*total.cell.amount);
    if (!std::isfinite(amount)) continue;
    least = std::min(least, amount);
    most = std::max(most, amount);
  }
  if (least > most) return std::nullopt;
  return column.aggregate == overlay::Aggregate::kMinimum ? HeatRange{most, least}
                                                          : HeatRange{least, most};
}

std::string suffixed_text(const Column& column, const overlay::Amount& amount) {
  return cat(overlay::amount_text(amount, column.unit), column.suffix.empty() ? "" : " ",
             column.suffix);
}

std::string note_of(const Column& column, const Total& total, bool is_group) {
  const overlay::Cell& cell = total.cell;
  const bool is_partial = column.covers_all_nodes && total.unknown > 0;
  // A remark on one node says less of a whole block than the block's sum does.
  if (!cell.note.empty() && !(is_group && has_heat(column, total))) return cell.note;
  if (has_heat(column, total))
    return cat(is_partial ? "≥ " : "", suffixed_text(column, *cell.amount));
  if (cell.category != kNone && column.categories[cell.category].is_noted) {
    return column.categories[cell.category].label;
  }
  return is_partial ? "unknown" : "";
}

std::vector<Paint> category_paints(const Column& column, Coloring& coloring) {
  std::vector<Paint> paints;
  for (const overlay::Category& category : column.categories) {
    const auto own = static_cast<Paint>(kFirstOwnPaint + coloring.own_colors.size());
    const bool is_own = column.has_css_colors && own < kPaintLimit;
    if (is_own) coloring.own_colors.push_back(category.color);
    paints.push_back(is_own ? own : paint_named(category.color));
  }
  return paints;
}

std::optional<api::ColorKey> color_key(const Column& column, const std::vector<Paint>& paints,
                                       const Coloring& coloring) {
  api::ColorKey key{column.title};
  for (size_t index = 0; index < paints.size() && key.entries.size() < kMostKeyEntries; ++index) {
    const std::string& label = column.categories[index].label;
    if (label.empty()) continue;
    key.entries.push_back({printable(label), std::string(paint_name(paints[index])),
                           coloring.own_color(paints[index])});
  }
  if (key.entries.empty()) return std::nullopt;
  return key;
}

void apply_column(const view::GraphView& view, const Column& column, Coloring& coloring) {
  std::vector<Total> totals(view.boxes.size());
  for (NodeId node = 0; node < view.box_of_node.size(); ++node) {
    const simplify::Box* layer = column.ignores_plumbing ? view.drawn_layer(node) : nullptr;
    if (layer && layer->main != node) continue;
    totals[view.box_of_node[node]].add(column, column.cell(view.graph_id, node));
  }
  const std::optional<HeatRange> range = heat_range(column, totals);
  const std::vector<Paint> paints = category_paints(column, coloring);
  if (range) {
    const std::string pale =
        range->pale == 0 && column.covers_all_nodes ? "0" : suffixed_text(column, range->pale);
    coloring.scale = {column.title, pale, suffixed_text(column, range->strong)};
  }
  coloring.key = color_key(column, paints, coloring);
  // Colour must mean one thing. Notes alone leave it as it is.
  coloring.replaces_categories = range || !paints.empty();

  coloring.notes.resize(view.boxes.size());
  for (view::BoxId box = 0; box < totals.size(); ++box) {
    const Total& total = totals[box];
    coloring.notes[box] = note_of(column, total, view.boxes[box].kind == view::BoxKind::kGroup);
    Paint& paint = coloring.paints[box];
    if (total.cell.category != kNone) {
      paint = paints[total.cell.category];
    } else if (range && has_heat(column, total)) {
      paint = range->paint_of(overlay::as_real(*total.cell.amount));
    } else if (coloring.replaces_categories && paint < kCategoryCount) {
      paint = kNeutralPaint;
    }
  }
}

}  // namespace

seam::Omittable<std::string> Coloring::own_color(Paint paint) const {
  if (paint < kFirstOwnPaint) return {};
  return own_colors[paint - kFirstOwnPaint];
}

Coloring color_boxes(const view::GraphView& view, const overlay::Column* column) {
  Coloring coloring;
  coloring.paints.reserve(view.boxes.size());
  for (const view::Box& box : view.boxes) coloring.paints.push_back(plain_paint(view, box));
  if (column) on_demand<apply_column>(view, *column, coloring);
  return coloring;
}

}  // namespace netloupe::scene
