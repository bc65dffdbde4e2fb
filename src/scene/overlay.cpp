// Colours boxes by a cost, or by a page's own data, and gives them their notes.
#include <cmath>
#include <limits>

#include "io/error.h"
#include "model/builder.h"
#include "scene/face.h"
#include "scene/scene.h"

namespace netloupe::scene {
namespace {

struct CostColumn {
  std::string_view key;
  const char* title;
  const char* unit;  // Null for bytes.
  std::optional<uint64_t> Cost::* member;
};

constexpr std::array<CostColumn, 4> kColumns{{
    {"parameters", "Parameters", " parameters", &Cost::parameters},
    {"weightBytes", "Weight bytes", nullptr, &Cost::weight_bytes},
    {"macs", "Multiply-accumulates", " MACs", &Cost::macs},
    {"outputBytes", "Output bytes", nullptr, &Cost::output_bytes},
}};

// The sum over a box's nodes.
struct Heat {
  double sum = 0;
  bool is_known = false;
  bool is_partial = false;

  void add(double amount) {
    sum += amount;
    is_known = true;
  }
};

struct Span {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

Span span_of(const std::vector<Heat>& heats) {
  Span span;
  for (const Heat& heat : heats) {
    if (heat.is_known) span = {std::min(span.low, heat.sum), std::max(span.high, heat.sum)};
  }
  return span;
}

Paint heat_paint(double amount, Span span) {
  const double fraction = (amount - span.low) / (span.high - span.low);
  // Also where all amounts are equal, which gives NaN.
  if (!(fraction < 1)) return kFirstHeatPaint + kHeatSteps - 1;
  return kFirstHeatPaint + static_cast<Paint>(fraction * kHeatSteps);
}

std::string cost_text(double amount, const CostColumn& column) {
  if (column.unit != nullptr) return rounded_count_text(amount) + column.unit;
  return byte_size_text(static_cast<uint64_t>(std::min(amount, 1e19)));
}

void paint_costs(Scene& scene, const CostColumn& column, const std::vector<Cost>& costs) {
  std::vector<Heat> heats(scene.boxes.size());
  for (NodeId node = 0; node < costs.size(); ++node) {
    Heat& heat = heats[scene.box_of_node[node]];
    const std::optional<uint64_t>& cost = costs[node].*column.member;
    heat.is_partial |= !cost;
    if (cost.value_or(0) > 0) heat.add(static_cast<double>(*cost));
  }
  const Span span{0, std::max(span_of(heats).high, 0.0)};
  for (BoxId box = 0; box < heats.size(); ++box) {
    const Heat& heat = heats[box];
    if (heat.is_known) {
      scene.boxes[box].paint = heat_paint(heat.sum, span);
      scene.notes[box] = cat(heat.is_partial ? "≥ " : "", cost_text(heat.sum, column));
    } else if (heat.is_partial) {
      scene.notes[box] = "unknown";
    }
  }
  scene.legend = {column.title, "0", cost_text(span.high, column)};
}

std::string amount_text(double amount, std::string_view unit) {
  const bool is_long = std::abs(amount) >= 999.5;
  return cat(is_long ? rounded_real_text(std::round(amount), 15) : rounded_real_text(amount, 3),
             unit.empty() ? "" : " ", unit);
}

Paint own_paint(Scene& scene, NameIndex& known, std::string_view color) {
  const auto next = static_cast<uint32_t>(scene.own_colors.size());
  const uint32_t index = known.insert(color, next);
  if (kFirstOwnPaint + index >= kPaintLimit) return kNeutralPaint;
  if (index == next) scene.own_colors.emplace_back(color);
  return kFirstOwnPaint + index;
}

// A nameless node goes by the name of its first output, as it does in links.
std::string_view known_name(const Graph& graph, const Node& node) {
  if (!node.name.empty() || node.outputs.empty() || node.outputs[0].values.empty())
    return node.name;
  return graph.values[node.outputs[0].values[0]].name;
}

void paint_annotations(Scene& scene, const Datum& annotations) {
  const std::span<const Attribute> entries = annotations["nodes"].fields();
  NameIndex names;
  for (uint32_t index = 0; index < entries.size(); ++index)
    names.insert(entries[index].name, index);

  NameIndex colors;
  std::vector<Heat> heats(scene.boxes.size());
  for (NodeId node = 0; node < scene.box_of_node.size(); ++node) {
    const std::string_view name = known_name(*scene.graph, scene.graph->nodes[node]);
    const uint32_t index = name.empty() ? kNone : names.find(name);
    if (index == kNone) continue;
    const Datum& entry = entries[index].value;
    const BoxId box = scene.box_of_node[node];
    const std::optional<double> amount = entry["value"].as_float();
    if (amount && std::isfinite(*amount)) heats[box].add(*amount);
    if (scene.boxes[box].kind != BoxKind::kNode) continue;
    scene.notes[box] = entry["note"].as_text();
    const std::string_view color = entry["color"].as_text();
    if (!color.empty()) scene.boxes[box].paint = own_paint(scene, colors, color);
  }

  const Span span = span_of(heats);
  if (span.low > span.high) return;
  const std::string_view unit = annotations["unit"].as_text();
  for (BoxId box = 0; box < heats.size(); ++box) {
    if (!heats[box].is_known) continue;
    Paint& paint = scene.boxes[box].paint;
    if (paint < kFirstOwnPaint) paint = heat_paint(heats[box].sum, span);
    if (scene.notes[box].empty()) scene.notes[box] = amount_text(heats[box].sum, unit);
  }
  const std::string_view title = annotations["title"].as_text();
  scene.legend = {std::string(title.empty() ? "Value" : title), amount_text(span.low, unit),
                  amount_text(span.high, unit)};
}

const CostColumn& column_named(std::string_view key) {
  for (const CostColumn& column : kColumns) {
    if (column.key == key) return column;
  }
  fail("the cost is ", in_quotes(key),
       ", but must be parameters, weightBytes, macs or outputBytes");
}

}  // namespace

void apply_overlay(Scene& scene, const Datum& overlay, const std::vector<Cost>& costs) {
  if (overlay.is_null()) return;
  scene.notes.resize(scene.boxes.size());
  if (overlay.get<std::string>() != nullptr) {
    paint_costs(scene, column_named(overlay.as_text()), costs);
  } else {
    paint_annotations(scene, overlay);
  }

  // Categories give way, so that colour means one thing. Notes alone leave them as they are.
  if (scene.legend.title.empty() && scene.own_colors.empty()) return;
  for (Box& box : scene.boxes) {
    if (box.paint < kCategoryCount) box.paint = kNeutralPaint;
  }
}

}  // namespace netloupe::scene
