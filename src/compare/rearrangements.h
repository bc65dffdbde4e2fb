// Looks for another order in which two matrices that disagree would agree.
#pragma once

#include <optional>

#include "compare/noise.h"
#include "compare/records.h"

namespace netloupe::compare {

// What is known of the two matrices' owners, which decides which orders are harmless.
struct WeightContext {
  bool is_layer = false;  // Rows are output channels on both sides.
  // The channels of the image that each side flattens into its columns, if the other side flattens
  // it in the other layout. 0 on the side whose channels come first.
  std::array<uint64_t, 2> flattened_channels_last{};
  bool has_rotary_heads = false;  // The queries or keys of a model that llama.cpp converted.
};

struct Rearrangement {
  AlignedWeights weights;
  api::Change change;
};

// Nothing if the two have no shape in common.
std::optional<AlignedWeights> align(const WeightMatrix& left, const WeightMatrix& right);

// Tries each order on a few rows, so the caller has to confirm what it returns.
std::optional<Rearrangement> find_rearrangement(const AlignedWeights& weights,
                                                const WeightContext& context);

}  // namespace netloupe::compare
