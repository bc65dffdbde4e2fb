#include "formats/safetensors/writer.h"

namespace netloupe::testing::safetensors {
namespace {

Files state_dict() {
  const std::vector<Stored> tensors{
      {"embed.weight", "BF16", "[2, 2]", bytes_of<uint16_t>({0x3f80, 0x4000, 0xbf80, 0})},
      floats("layers.0.bias", {1, 2}),
      floats("layers.10.bias", {5, 6}),
      floats("layers.2.bias", {3, 4}),
      {"steps", "I64", "[]", bytes_of<int64_t>({7})},
      {"empty", "F16", "[0, 3]", ""},
      {"mask", "BOOL", "[2]", bytes_of<uint8_t>({1, 0})},
      {"fp8", "F8_E4M3", "[2]", "\x38\xc0"},
      {"fp4", "F4", "[2]", "\xf2"},
      {"novel", "F3", "[8]", "abc"}};
  return {{"state_dict.safetensors", file_of(tensors)}};
}

const Sample kSamples[] = {{"safetensors", state_dict}, {"safetensors", sharded}};

}  // namespace
}  // namespace netloupe::testing::safetensors
