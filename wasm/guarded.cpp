#include "guarded.h"

#include <emscripten/val.h>

#include <new>
#include <stdexcept>

#include "io/error.h"

namespace netloupe::wasm {

std::string current_error_message() {
  constexpr const char* kNoMemory = "there is not enough memory for this model";
  try {
    throw;
  } catch (const Error& error) {
    return printable(error.what());
  } catch (const std::bad_alloc&) {
    return kNoMemory;
  } catch (const std::length_error&) {
    return kNoMemory;
  }
}

void throw_to_javascript(const std::string& message) {
  emscripten::val error = emscripten::val::global("Error").new_(message);
  error.set("name", "ModelError");
  error.throw_();
}

}  // namespace netloupe::wasm
