// Turns the core's exceptions into JavaScript errors, at the one place where calls enter it.
#pragma once

#include <string>
#include <utility>

namespace netloupe::wasm {

// Call inside a catch block. Rethrows what is neither bad input nor a lack of memory.
std::string current_error_message();

// Throws a JavaScript Error named "ModelError".
[[noreturn]] void throw_to_javascript(const std::string& message);

template <class Call>
decltype(auto) translating_errors(const Call& call) {
  std::string message;
  try {
    return call();
  } catch (...) {
    message = current_error_message();
  }
  throw_to_javascript(message);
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
