// The scale and shift per channel that a layer's bias, normalisation and constant arithmetic come
// to.
#pragma once

#include <optional>

#include "compare/layers.h"

namespace netloupe::compare {

// A number per channel, or one for all. Nothing if they can't be read.
using Vector = std::optional<Floats>;

// y = x × scale + shift
struct Affine {
  void multiply(const Vector& factors);
  void add(const Vector& terms);
  void normalize(const Vector& mean, const Vector& variance, double epsilon);
  // Takes note of the constant's precision too. `otherwise` stands in for an omitted one.
  Vector read(const Graph& graph, ValueId stored, double otherwise);

  Vector scale = Floats{1};
  Vector shift = Floats{0};
  // The mean square of the shift's terms, which may cancel one another. Rounding is relative to
  // this.
  double shift_energy = 0;
  double noise_share = 0;
  bool has_unscaled_integers = false;
};

Affine affine_of(const LayerGraph& graph, const Layer& layer);

inline double at_channel(const Floats& numbers, uint64_t channel) {
  return numbers[numbers.size() == 1 ? 0 : static_cast<size_t>(channel)];
}

}  // namespace netloupe::compare
