// The file that holds a graph's weights.
#pragma once

#include <optional>
#include <string>

#include "formats/reader/format.h"

namespace netloupe::ncnn {

struct Companion {
  std::string name;
  std::optional<Range> bytes;
  std::string why_absent;
};

// Warns if it is missing. A graph without weights needs none, and shouldn't ask.
Companion open_companion(const Input& input, ModelBuilder& model);

}  // namespace netloupe::ncnn
