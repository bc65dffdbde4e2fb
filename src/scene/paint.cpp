#include "scene/paint.h"

#include <algorithm>
#include <array>

#include "io/text.h"

namespace netloupe::scene {
namespace {

constexpr std::array<std::string_view, kFirstOwnPaint + 1> kNames{
    "layer",   "activation", "pool",    "normalization", "attention", "elementwise", "reduction",
    "shape",   "transform",  "tensor",  "quantization",  "control",   "constant",    "data",
    "dropout", "custom",     "neutral", "terminal",      "group",     "heat0",       "heat1",
    "heat2",   "heat3",      "heat4",   "heat5",         "own"};

}  // namespace

Paint category_paint(const Node& node) {
  const std::string category = lowercase(node.category());
  for (Paint paint = 0; paint < kCategoryCount; ++paint) {
    if (kNames[paint] == category) return paint;
  }
  return kNeutralPaint;
}

std::string_view paint_name(Paint paint) { return kNames[std::min(paint, kFirstOwnPaint)]; }

}  // namespace netloupe::scene
