#include "io/error.h"

#include <utility>

namespace netloupe {

Error::Error(std::string message) : message_(std::move(message)) {}

Error::~Error() = default;

const char* Error::what() const noexcept { return message_.c_str(); }

void throw_error(std::initializer_list<Piece> pieces) { throw Error(concatenate(pieces)); }

std::optional<std::string> failure_of(const std::function<void()>& body) {
  try {
    body();
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace netloupe
