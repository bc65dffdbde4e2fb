#include "scene/paint.h"

#include <algorithm>
#include <array>

#include "io/text.h"

namespace netloupe::scene {
namespace {

constexpr std::array<std::string_view, kFirstOwnPaint + 1> kNames{
    "layer",     "activation", "pool",      "normalization", "attention",    "elementwise",
    "reduction", "shape",      "transform", "tensor",        "quantization", "control",
    "constant",  "data",       "dropout",   "custom",        "neutral",      "terminal",
    "group",     "good",       "warning",   "bad",           "heat0",        "heat1",
    "heat2",     "heat3",      "heat4",     "heat5",         "own"};

}  // namespace

Paint paint_named(std::string_view name) {
  for (Paint paint = 0; paint < kFirstHeatPaint; ++paint) {
    if (kNames[paint] == name) return paint;
  }
  return kNeutralPaint;
}

Paint category_paint(const Node& node, const simplify::Box* layer) {
  if (layer && layer->is_pattern) {
    if (layer->op == ops::Op::kAttention) return paint_named("attention");
    return paint_named(ops::is_activation(layer->op) ? "activation" : "normalization");
  }
  return std::min(paint_named(lowercase(node.category())), kNeutralPaint);
}

std::string_view paint_name(Paint paint) { return kNames[std::min(paint, kFirstOwnPaint)]; }

}  // namespace netloupe::scene
