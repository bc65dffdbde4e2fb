// What colours a box. The colours themselves are in web/src/picture/palette.ts, under these names.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/model.h"

namespace netloupe::scene {

// The operator categories come first, then these, then the colours that a page gives.
using Paint = uint32_t;

inline constexpr Paint kCategoryCount = 16;
inline constexpr Paint kNeutralPaint = kCategoryCount;
inline constexpr Paint kTerminalPaint = kNeutralPaint + 1;
inline constexpr Paint kGroupPaint = kTerminalPaint + 1;
inline constexpr Paint kFirstHeatPaint = kGroupPaint + 1;
inline constexpr Paint kHeatSteps = 6;
inline constexpr Paint kFirstOwnPaint = kFirstHeatPaint + kHeatSteps;
inline constexpr Paint kPaintLimit = 1 << 12;

Paint category_paint(const Node& node);
std::string_view paint_name(Paint paint);

}  // namespace netloupe::scene
