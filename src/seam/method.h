// Calls a C++ method with arguments that arrive as JSON.
#pragma once

#include <tuple>
#include <type_traits>

#include "seam/codec.h"

namespace netloupe::seam {

template <class Pointer>
struct Signature;

template <class Class, class Returned, class... Parameters>
struct Signature<Returned (Class::*)(Parameters...)> {
  using Result = std::remove_cvref_t<Returned>;
  using Arguments = std::tuple<std::remove_cvref_t<Parameters>...>;
};

template <class Class, class Returned, class... Parameters>
struct Signature<Returned (Class::*)(Parameters...) const>
    : Signature<Returned (Class::*)(Parameters...)> {};

// `Part`, if given, is the method that returns the object that has `Function`.
template <auto Function, auto Part = nullptr>
struct Method : Signature<decltype(Function)> {
  using typename Signature<decltype(Function)>::Result;
  using typename Signature<decltype(Function)>::Arguments;

  template <class Owner>
  static void call(Owner& owner, const List& given, Files files, ReplyWriter& out) {
    const auto read_and_call = [&](auto&... arguments) {
      size_t index = 0;
      [[maybe_unused]] const auto read_next = [&](auto& argument) {
        if (index < given.size()) read(given[index++], files, argument);
      };
      (read_next(arguments), ...);
      if constexpr (std::is_void_v<Result>) {
        (receiver(owner).*Function)(arguments...);
      } else {
        write(out, (receiver(owner).*Function)(arguments...));
      }
    };
    Arguments arguments{};
    std::apply(read_and_call, arguments);
  }

 private:
  template <class Owner>
  static auto& receiver(Owner& owner) {
    if constexpr (std::is_null_pointer_v<decltype(Part)>) {
      return owner;
    } else {
      return (owner.*Part)();
    }
  }
};

template <auto Function>
inline constexpr Method<Function> kMethod;

template <auto Part, auto Function>
inline constexpr Method<Function, Part> kMethodOf;

}  // namespace netloupe::seam
