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

template <auto Method, class Class, class Result, class... Arguments>
Result call_guarded(Class& self, Arguments... arguments) {
  return translating_errors([&]() -> Result { return (self.*Method)(arguments...); });
}

template <auto Method, class Class, class Result, class... Arguments>
constexpr auto guard(Result (Class::* /*method*/)(Arguments...)) {
  return &call_guarded<Method, Class, Result, Arguments...>;
}

template <auto Method, class Class, class Result, class... Arguments>
constexpr auto guard(Result (Class::* /*method*/)(Arguments...) const) {
  return &call_guarded<Method, Class, Result, Arguments...>;
}

// .function("search", guarded<&Document::search>)
template <auto Method>
constexpr auto guarded = guard<Method>(Method);

}  // namespace netloupe::wasm
