// Decoders for MNN's own encodings of weights.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/mnn/stream.h"
#include "model/tensor.h"

namespace netloupe::mnn {

// Equal consecutive groups of weights each have a scale, or a minimum and a scale:
// real = factor * (minimum + (stored - lowest) * scale).
struct Scales {
  Range bytes;
  ElementType type = ElementType::kFloat32;
  bool has_minimums = false;
  int32_t lowest = 0;
  double factor = 1;

  uint64_t number_count() const { return bytes.size() / byte_width(type); }
  uint32_t numbers_per_group() const { return has_minimums ? 2 : 1; }
  uint64_t group_count() const { return number_count() / numbers_per_group(); }
  // The numbers as stored.
  Floats read(uint64_t first, uint64_t count) const;
};

// `count` int8 weights: plain if there are no `stream` options.
std::shared_ptr<const Decoder> quantized_decoder(Range bytes, std::optional<StreamOptions> stream,
                                                 uint64_t count, Scales scales);

// Float32 weights that are 0, but for `values` at the uint32 `positions`.
std::shared_ptr<const Decoder> indexed_decoder(Range positions, Scales values, uint64_t count);

std::shared_ptr<const Decoder> string_decoder(std::vector<std::string> strings);

}  // namespace netloupe::mnn
