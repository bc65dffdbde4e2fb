// Turns the core's exceptions into JavaScript errors, at the one place where calls enter it.
#pragma once

#include <string>
#include <utility>

namespace netloupe::wasm {

struct Failure {
  const char* name = "";  // "ModelError" for bad input. The host takes any other for a crash.
  std::string message;
};

// Call inside a catch block.
Failure current_failure();

[[noreturn]] void throw_to_javascript(const Failure& failure);

template <class Call>
decltype(auto) translating_errors(const Call& call) {
  Failure failure;
  try {
    return call();
  } catch (...) {
    failure = current_failure();
  }
  throw_to_javascript(failure);
}

}  // namespace netloupe::wasm
