#include "guarded.h"

#include <emscripten/val.h>

#include <stdexcept>

#include "io/error.h"

namespace netloupe::wasm {

Failure current_failure() {
  try {
    throw;
  } catch (const Error& error) {
    return {"ModelError", printable(error.what())};
  } catch (const std::exception& error) {
    return {"Error", error.what()};
  }
}

void throw_to_javascript(const Failure& failure) {
  emscripten::val error = emscripten::val::global("Error").new_(failure.message);
  error.set("name", failure.name);
  error.throw_();
}

}  // namespace netloupe::wasm
