// web/src/core/pattern.ts is the other end.
#include "search/pattern.h"

#include <emscripten/val.h>

#include <string>

namespace netloupe::search {

Pattern compile_pattern(std::string_view source) {
  const auto expression = emscripten::val::module_property("compilePattern")(std::string(source));
  if (expression.isNull()) return nullptr;
  return [expression](std::string_view text) {
    return expression.call<bool>("test", std::string(text));
  };
}

}  // namespace netloupe::search
