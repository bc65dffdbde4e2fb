#include "compare/precision.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace netloupe::compare {
namespace {

// 9 dB.
constexpr double kMargin = 8;
// 100 dB, which leaves room for the arithmetic of folding.
constexpr double kFloat32Share = 1e-10;
// The gap between the smallest float16 numbers.
constexpr double kFloat16Step = 0x1p-24;

double float_share(int mantissa_bits) {
  return kMargin / 3 * std::ldexp(1, -2 * mantissa_bits - 2);
}

// Where steps are unknown: 28 dB for 8 bits and 10 dB for 4, which one scale for a whole tensor
// with outliers still reaches.
double share_for_bits(double bits) {
  return std::max(kFloat32Share, std::pow(10, -std::max(4.5 * bits - 8, 1.0) / 10));
}

}  // namespace

double noise_share(ElementType type) {
  using enum ElementType;
  switch (type) {
    case kFloat16: return float_share(10);
    case kBfloat16: return float_share(7);
    case kFloat8E4M3FN:
    case kFloat8E4M3FNUZ:
    case kFloat6E2M3: return float_share(3);
    case kFloat8E5M2:
    case kFloat8E5M2FNUZ:
    case kFloat6E3M2: return float_share(2);
    case kFloat4E2M1: return float_share(1);
    default: return is_integer(type) ? share_for_bits(bit_width(type)) : kFloat32Share;
  }
}

Precision::Precision(const WeightMatrix& matrix) : share_(noise_share(matrix.coarsest_type())) {
  const Value& stored = matrix.stored();
  const Quantization* quantization = stored.quantization.get();
  if (stored.tensor && stored.tensor->decoder && stored.tensor->decoder->has_real_values()) {
    const double bits = 8.0 * stored.tensor->stored_bytes() / matrix.count();
    if (bits > 0) share_ = std::max(share_, share_for_bits(bits));
  } else if (is_integer(stored.type) && quantization && !quantization->scale.empty()) {
    const Floats& scales = quantization->scale;
    share_ = kFloat32Share;
    if (scales.size() == matrix.rows() && quantization->axis == matrix.row_axis()) {
      row_steps_ = &scales;
    } else {
      step_ = std::sqrt(std::inner_product(scales.begin(), scales.end(), scales.begin(), 0.0) /
                        static_cast<double>(scales.size()));
    }
  } else if (matrix.coarsest_type() == ElementType::kFloat16) {
    step_ = kFloat16Step;
  }
}

double Precision::rounding_noise(double step, uint64_t count) {
  return kMargin * static_cast<double>(count) * step * step / 12;
}

double Precision::allowed_noise(uint64_t row, uint64_t columns, double factor,
                                double energy) const {
  const double step = row_steps_ ? (*row_steps_)[static_cast<size_t>(row)] : step_;
  return share_ * energy + rounding_noise(step * factor, columns);
}

}  // namespace netloupe::compare
