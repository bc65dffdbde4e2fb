// How much noise the way that numbers are stored can explain.
#pragma once

#include "compare/matrix.h"

namespace netloupe::compare {

// The power of the noise that rounding to the type may add, as a share of the signal's. It allows
// for several times the textbook figure, since quantisers clip and round in their own ways.
double noise_share(ElementType type);

class Precision {
 public:
  explicit Precision(const WeightMatrix& matrix);

  // For a row with this energy, whose numbers were multiplied by `factor`.
  double allowed_noise(uint64_t row, uint64_t columns, double factor, double energy) const;

  // For numbers that were rounded to multiples of the step.
  static double rounding_noise(double step, uint64_t count);

 private:
  double share_ = 0;
  double step_ = 0;
  const Floats* row_steps_ = nullptr;
};

}  // namespace netloupe::compare
