// Regular expressions are the host's: JavaScript's own in the module (wasm/pattern.cpp), since an
// engine in C++ would be a large download.
#pragma once

#include <functional>
#include <string_view>

namespace netloupe::search {

// Whether the pattern is found in the text. Case is ignored, and ^ and $ hold for each line.
using Pattern = std::function<bool(std::string_view text)>;

// Empty if the source is no valid expression.
Pattern compile_pattern(std::string_view source);

}  // namespace netloupe::search
