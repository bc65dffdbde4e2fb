// What a constant is used for decides which numbers are ordinary in it: zeros in a bias or a
// state, infinity in a mask or a bound.
#pragma once

#include <cstdint>
#include <vector>

#include "model/model.h"

namespace netloupe::check {

enum Use : uint8_t {
  kWeights = 1,       // A layer multiplies by it, or looks rows up in it.
  kLearned = 2,       // Weights, a bias, or the statistics of a normalisation.
  kArithmetic = 4,    // Anything but a bound, a fill value, or a side of a comparison or a choice.
  kQuantScale = 8,    // It is the scale of a quantiser, for a whole tensor or for a channel.
  kHasOwnScale = 16,  // Its scales are constants of their own, which are checked as such.
};

// By value, the bits of its uses. They reach back through nodes that only convert or rearrange.
std::vector<uint8_t> uses_in(const Model& model, GraphId graph);

}  // namespace netloupe::check
