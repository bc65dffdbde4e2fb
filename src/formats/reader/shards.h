// Weights that are split over several files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace netloupe {

// For "net-00002-of-00003.gguf", the names of all three shards in order. Empty for other names.
std::vector<std::string> shard_names(std::string_view name);

}  // namespace netloupe
