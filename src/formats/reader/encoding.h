// Text is read as UTF-8, but Windows tools may save it as UTF-16.
#pragma once

#include <string_view>

namespace netloupe {

inline constexpr std::string_view kIsUtf16 = "this is text in UTF-16. Save it as UTF-8";

// Goes by the first 8 bytes.
bool is_utf16(std::string_view head);

}  // namespace netloupe
