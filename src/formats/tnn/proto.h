// The text graph, a .tnnproto file: records between commas, of words between spaces.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/reader/format.h"

namespace netloupe::tnn {

inline constexpr uint32_t kMagicV1 = 0xFABC0002;
inline constexpr uint32_t kMagicV2 = 0xFABC0004;

struct Layer {
  Node node;  // Still without ports.
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
};

// Its names point into the text.
struct Proto {
  int version = 1;
  std::vector<Value> inputs;
  std::vector<std::string_view> outputs;
  std::vector<Layer> layers;
};

bool is_proto(const Range& file);
Proto parse_proto(std::string_view text, const OperatorTable& operators, ModelBuilder& model);

ElementType element_type(int64_t data_type);

}  // namespace netloupe::tnn
