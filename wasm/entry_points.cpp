// Tells scripts/split where the code of each format and of each method starts.
#include <emscripten/bind.h>

#include "document/call.h"
#include "formats/detect/open.h"

namespace netloupe::wasm {
namespace {

// Calls report(is a method, name, slot). A pointer to a function is its slot in the module's table.
void list_entry_points(const emscripten::val& report) {
  const auto add = [&](bool is_method, std::string_view name, auto* function) {
    report(is_method, std::string(name), reinterpret_cast<uintptr_t>(function));
  };
  for (const NamedMethod& method : methods()) add(true, method.name, method.call);
  for (const Format* format : formats()) {
    add(false, format->name, format->read);
    add(false, format->name, format->lower);
    add(false, format->name, format->documentation);
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(entry_points) { emscripten::function("listEntryPoints", &list_entry_points); }

}  // namespace netloupe::wasm
