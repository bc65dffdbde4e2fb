#pragma once

#include <string_view>

namespace netloupe {

// A format's data: its operator table ("mnn.json") and reflection data ("mnn.bfbs"). These stay out
// of the module, so that a page downloads only those of the format that it shows.
// The program defines this: wasm/assets.cpp for the product, tests/support/assets.cpp natively.
// The bytes are aligned, and last for ever.
std::string_view asset(std::string_view name);

}  // namespace netloupe
