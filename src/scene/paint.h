// What colours a box. The colours themselves are in web/src/picture/palette.ts, under these names.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/model.h"
#include "simplify/simplify.h"

namespace netloupe::scene {

// The operator categories come first, then these, then the colours that a page gives.
using Paint = uint32_t;

inline constexpr Paint kCategoryCount = 16;
inline constexpr Paint kNeutralPaint = kCategoryCount;
inline constexpr Paint kTerminalPaint = kNeutralPaint + 1;
inline constexpr Paint kGroupPaint = kTerminalPaint + 1;
inline constexpr Paint kFirstHeatPaint = kGroupPaint + 4;  // After "good", "warning" and "bad".
inline constexpr Paint kHeatSteps = 6;
inline constexpr Paint kFirstOwnPaint = kFirstHeatPaint + kHeatSteps;
inline constexpr Paint kPaintLimit = 1 << 12;

// Of a node, or of the layer, if any, whose main node it is.
Paint category_paint(const Node& node, const simplify::Box* layer);
// Neutral if the palette has no such colour.
Paint paint_named(std::string_view name);
std::string_view paint_name(Paint paint);

}  // namespace netloupe::scene
