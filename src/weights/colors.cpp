#include "weights/colors.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/text.h"

namespace netloupe::weights {
namespace {

// Names from web/src/picture/palette.ts, in an order that keeps the first few far apart.
constexpr std::array<std::string_view, 11> kTypePaints{
    "layer",     "activation", "pool",   "transform", "elementwise", "normalization",
    "attention", "reduction",  "tensor", "control",   "neutral"};
constexpr std::array<std::string_view, 6> kHeatPaints{"heat0", "heat1", "heat2",
                                                      "heat3", "heat4", "heat5"};

void add_cells(const ModuleTree& tree, ModuleId id, const overlay::Column& column,
               overlay::Total& total) {
  const Module& module = tree.modules[id];
  if (module.value != kNone) total.add(column, column.cell(0, module.value));
  for (const ModuleId child : module.children) add_cells(tree, child, column, total);
}

std::optional<double> finite_amount(const overlay::Cell& cell) {
  if (!cell.amount || !std::isfinite(overlay::as_real(*cell.amount))) return std::nullopt;
  return overlay::as_real(*cell.amount);
}

// Equal steps from the least amount to the greatest.
void color_by_amount(const std::vector<overlay::Cell>& cells, const overlay::Column& column,
                     Coloring& coloring) {
  Floats amounts;
  for (const overlay::Cell& cell : cells) {
    if (const auto amount = finite_amount(cell)) amounts.push_back(*amount);
  }
  if (amounts.empty()) return;
  auto [coolest, hottest] = std::ranges::minmax(amounts);
  if (column.aggregate == overlay::Aggregate::kMinimum) std::swap(coolest, hottest);

  for (size_t index = 0; index < cells.size(); ++index) {
    const auto amount = finite_amount(cells[index]);
    if (!amount) continue;
    const double share = hottest == coolest ? 0 : (*amount - coolest) / (hottest - coolest);
    coloring.paints[index] = kHeatPaints[static_cast<size_t>(std::lround(share * 5))];
  }
  const auto label = [&](double amount) {
    return cat(overlay::amount_text(amount, column.unit), " ", column.suffix);
  };
  coloring.key.push_back({kHeatPaints.front(), label(coolest)});
  if (hottest != coolest) coloring.key.push_back({kHeatPaints.back(), label(hottest)});
}

}  // namespace

std::string_view type_paint(const ModuleTree& tree, ModuleId module) {
  const std::vector<TypeBytes>& own = tree.modules[module].totals.types;
  const std::vector<TypeBytes>& all = tree.modules[ModuleTree::kRoot].totals.types;
  if (own.empty()) return kTypePaints.back();
  const auto rank = std::ranges::find(all, own.front().type, &TypeBytes::type) - all.begin();
  return kTypePaints[std::min(static_cast<size_t>(rank), kTypePaints.size() - 1)];
}

Coloring color_by_type(const ModuleTree& tree, const std::vector<ModuleId>& modules) {
  Coloring coloring;
  for (const ModuleId module : modules) coloring.paints.push_back(type_paint(tree, module));
  for (const auto& [type, bytes] : tree.modules[ModuleTree::kRoot].totals.types) {
    const std::string_view paint =
        kTypePaints[std::min(coloring.key.size(), kTypePaints.size() - 1)];
    coloring.key.push_back({paint, cat(type, " ", byte_size_text(bytes))});
  }
  return coloring;
}

Coloring color_by_column(const ModuleTree& tree, const std::vector<ModuleId>& modules,
                         const overlay::Column& column) {
  Coloring coloring;
  std::vector<overlay::Cell> cells;
  for (const ModuleId module : modules) {
    overlay::Total total;
    add_cells(tree, module, column, total);
    const uint32_t category = total.cell.category;
    coloring.paints.push_back(category == kNone
                                  ? kTypePaints.back()
                                  : std::string_view(column.categories[category].color));
    cells.push_back(std::move(total.cell));
  }
  for (const overlay::Category& each : column.categories) {
    coloring.key.push_back({each.color, each.label});
  }
  color_by_amount(cells, column, coloring);
  return coloring;
}

}  // namespace netloupe::weights
