// A few hundred weights that tell one layer from another. They are kept so that neither rounding
// nor a scale and offset per output channel changes them much, and so survive quantising and
// folding.
#pragma once

#include <optional>
#include <vector>

#include "compare/hash.h"
#include "compare/matrix.h"

namespace netloupe::compare {

class Fingerprint {
 public:
  Fingerprint() = default;
  // Is empty if the weights can't be read.
  explicit Fingerprint(const WeightMatrix& matrix);

  bool empty() const { return samples_.empty(); }
  // Equal for equal weights.
  Hash hash() const { return hash_; }
  // The median correlation of the channels, from 0 to 1. Nothing if that can't be told.
  std::optional<double> similarity(const Fingerprint& other) const;

 private:
  std::vector<int8_t> samples_;  // Row by row. Each has a mean of 0.
  size_t columns_ = 0;
  Hash hash_ = 0;
};

// Two layers with a lower similarity don't have the same weights.
inline constexpr double kLeastSimilarity = 0.9;

using IndexPair = std::pair<uint32_t, uint32_t>;
// The pairs that are similar, and clearly more so than either is to any other. Takes quadratic
// time, so it gives nothing for very many.
std::vector<IndexPair> clearly_similar(std::span<const Fingerprint* const> left,
                                       std::span<const Fingerprint* const> right);

}  // namespace netloupe::compare
