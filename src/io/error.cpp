#include "io/error.h"

#include <utility>

namespace netloupe {

Error::Error(std::string message) : message_(std::move(message)) {}

Error::~Error() = default;

const char* Error::what() const noexcept { return message_.c_str(); }

void throw_error(std::initializer_list<Piece> pieces) { throw Error(concatenate(pieces)); }

}  // namespace netloupe
