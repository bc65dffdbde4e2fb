// Keeps code that few models need out of the core part of the WebAssembly module.
//
//   if (!format) fail(on_demand<why_not_a_model>(name, file));
//
// scripts/split moves the function, and all that only it reaches, into the part "extras". If that
// part is absent, the host abandons the whole call into the core, loads the part and calls again.
// So nothing that outlasts the call may have changed before the first on_demand() in it.
#pragma once

#include <functional>
#include <utility>

#ifdef __EMSCRIPTEN__
// It is in wasm/host.js.
extern "C" void netloupe_require_extras();
#else
inline void netloupe_require_extras() {}
#endif

namespace netloupe {

// scripts/split knows this by its name. It is volatile so that the call is not made a direct one.
template <auto Function>
inline decltype(Function) volatile on_demand_pointer = Function;

template <auto Function, class... Arguments>
decltype(auto) on_demand(Arguments&&... arguments) {
  netloupe_require_extras();
  const auto function = on_demand_pointer<Function>;
  return std::invoke(function, std::forward<Arguments>(arguments)...);
}

}  // namespace netloupe
