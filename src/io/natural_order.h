#pragma once

#include <string_view>

namespace netloupe {

// As people sort: conv2 comes before Conv10.
bool precedes_naturally(std::string_view left, std::string_view right);

}  // namespace netloupe
