// The one error type for bad input. Asserts are for our own mistakes.
#pragma once

#include <exception>
#include <functional>
#include <string>

#include "io/text.h"

namespace netloupe {

class Error : public std::exception {
 public:
  explicit Error(std::string message);
  ~Error() override;
  const char* what() const noexcept override;

 private:
  std::string message_;
};

[[noreturn]] void throw_error(std::initializer_list<Piece> pieces);

// Says what was found and what was expected: fail("rank is ", rank, ", but at most 4 fit").
// Messages start in lower case and have no final full stop, since places are put before them.
template <class... Pieces>
[[noreturn]] void fail(const Pieces&... pieces) {
  throw_error({Piece(pieces)...});
}

// The message of the Error that body() throws, if any. For libraries that are built without catch.
std::optional<std::string> failure_of(const std::function<void()>& body);

// Runs body(), and puts the place before the message of any error:
// within([&] { read_node(); }, "subgraph ", 0, ", operator ", 12).
template <class Body, class... Pieces>
decltype(auto) within(const Body& body, const Pieces&... place) {
  try {
    return body();
  } catch (const Error& error) {
    fail(place..., ": ", error.what());
  }
}

}  // namespace netloupe
