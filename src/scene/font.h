// Measuring text without a DOM, for Arial, Helvetica and Liberation Sans, which share their widths.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace netloupe::scene {

// web/src/picture/styles.ts draws with the same sizes.
struct Font {
  double size = 0;
  bool bold = false;
};

inline constexpr Font kTitleFont{12, true};
inline constexpr Font kRowFont{10, false};
inline constexpr Font kBadgeFont{9, true};

// Exact for ASCII. Other scripts come from whichever font the reader has, so they get ample room.
double text_width(std::string_view text, Font font);

// Printable, and with its middle left out if it has more than `most` characters.
std::string shown_text(std::string_view text, size_t most);

}  // namespace netloupe::scene
