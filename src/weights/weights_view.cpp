#include "weights/weights_view.h"

#include <algorithm>
#include <cmath>

#include "io/limits.h"
#include "io/text.h"
#include "weights/colors.h"
#include "weights/treemap.h"

namespace netloupe::weights {
namespace {

constexpr size_t kRowsOfFirstScreen = 45;

std::string types_text(const Totals& totals) {
  constexpr size_t kMostNamed = 2;
  std::vector<std::string> names;
  for (const TypeBytes& each : totals.types) {
    if (names.size() < kMostNamed) names.emplace_back(each.type);
  }
  const size_t others = totals.types.size() - names.size();
  return join(names, ", ") + (others > 0 ? cat(" +", others) : "");
}

// A sum that lacks some tensors is a lower bound.
std::string sum_text(const Totals& totals, const std::string& sum) {
  if (totals.unknown == totals.tensors) return "?";
  return totals.unknown > 0 ? "≥ " + sum : sum;
}

std::string bits_text(const Totals& totals) {
  if (totals.parameters == 0) return "";
  const double bits =
      8 * static_cast<double>(totals.bytes) / static_cast<double>(totals.parameters);
  return rounded_real_text(bits, 3);
}

std::optional<ValueId> value_of(const Module& module) {
  return module.value == kNone ? std::nullopt : std::optional(module.value);
}

double to_tenths(double pixels) { return std::round(pixels * 10) / 10; }

}  // namespace

WeightsView::WeightsView(const Model& model, overlay::Columns& columns)
    : graph_(model.graphs.front()),
      columns_(columns),
      tree_(module_tree(graph_)),
      is_open_(tree_.modules.size()),
      is_matched_(tree_.modules.size()) {
  open_first_screen();
}

// Opens the outer modules first, as far as a screen has room. Runs stay folded.
void WeightsView::open_first_screen() {
  std::vector<ModuleId> shown{ModuleTree::kRoot};
  for (size_t next = 0; next < shown.size(); ++next) {
    const Module& module = tree_.modules[shown[next]];
    const bool fits = shown.size() + module.children.size() <= kRowsOfFirstScreen;
    if (next > 0 && (module.is_run || !fits)) continue;
    is_open_[shown[next]] = true;
    shown.insert(shown.end(), module.children.begin(), module.children.end());
  }
}

api::ModuleRow WeightsView::row_of(ModuleId id, uint32_t depth) const {
  const Module& module = tree_.modules[id];
  const Totals& totals = module.totals;
  api::ModuleRow row{
      .id = id,
      .depth = depth,
      .label = id == ModuleTree::kRoot ? std::string_view("All") : module.label,
      .path = module.path,
      .repeats = module.repeats,
      .value = value_of(module),
      .matched = is_matched_[id],
      .type = types_text(totals),
      .parameters =
          sum_text(totals, overlay::amount_text(totals.parameters, overlay::Unit::kCount)),
      .bytes = sum_text(totals, byte_size_text(totals.bytes)),
      .bits_per_weight = bits_text(totals),
      .paint = totals.types.size() == 1 ? type_paint(tree_, id) : "",
  };
  if (module.value == kNone) {
    row.open = bool{is_open_[id]};
    row.shape = cat(count_text(totals.tensors), totals.tensors == 1 ? " tensor" : " tensors");
    return row;
  }
  const std::optional<Shape>& shape = graph_.values[module.value].shape;
  row.shape = shape ? shape_text(*shape) : "?";
  if (tree_.sizes[module.value].same_as != kNone) row.parameters = row.bytes = "shared";
  return row;
}

void WeightsView::append_rows(ModuleId id, uint32_t depth,
                              std::vector<api::ModuleRow>& rows) const {
  rows.push_back(row_of(id, depth));
  if (!is_open_[id]) return;
  for (const ModuleId child : tree_.modules[id].children) append_rows(child, depth + 1, rows);
}

std::vector<api::ModuleRow> WeightsView::rows() const {
  std::vector<api::ModuleRow> rows;
  append_rows(ModuleTree::kRoot, 0, rows);
  return rows;
}

api::Treemap WeightsView::treemap(double width, double height,
                                  const std::optional<std::string>& column) const {
  const std::vector<TreemapCell> cells = weights::treemap(tree_, width, height);
  std::vector<ModuleId> filled;
  for (const TreemapCell& cell : cells) {
    if (!cell.is_frame) filled.push_back(cell.module);
  }
  const Coloring coloring = column ? color_by_column(tree_, filled, columns_.named(*column))
                                   : color_by_type(tree_, filled);

  api::Treemap map{.colors = coloring.key};
  auto paint = coloring.paints.begin();
  for (const auto& [id, area, is_frame, has_title] : cells) {
    const Module& module = tree_.modules[id];
    map.cells.push_back({
        .id = id,
        .value = value_of(module),
        .x = to_tenths(area.x),
        .y = to_tenths(area.y),
        .width = to_tenths(area.width),
        .height = to_tenths(area.height),
        .label = is_frame && !has_title ? "" : std::string_view(module.label),
        .tip = cat(module.path, " · ", types_text(module.totals), " · ",
                   sum_text(module.totals, byte_size_text(module.totals.bytes))),
        .paint = is_frame ? "" : *paint++,
        .matched = !is_frame && is_matched_[id],
    });
  }
  return map;
}

ModuleId WeightsView::checked(ModuleId module) const {
  return checked_index(module, tree_.modules.size(), "the module", "modules");
}

void WeightsView::set_open(ModuleId module, bool open) { is_open_[checked(module)] = open; }

void WeightsView::reveal(ModuleId module) {
  for (ModuleId around = tree_.modules[checked(module)].parent; around != kNone;
       around = tree_.modules[around].parent) {
    is_open_[around] = true;
  }
}

ModuleId WeightsView::reveal_tensor(ValueId value) {
  const ModuleId module =
      tree_.module_of_value[checked_index(value, graph_.values.size(), "the value", "values")];
  reveal(module);
  return module;
}

void WeightsView::match(const std::vector<ValueId>& values) {
  is_matched_.assign(is_matched_.size(), false);
  for (const ValueId value : values) {
    ModuleId id = value < graph_.values.size() ? tree_.module_of_value[value] : kNone;
    for (; id != kNone && !is_matched_[id]; id = tree_.modules[id].parent) is_matched_[id] = true;
  }
}

}  // namespace netloupe::weights
