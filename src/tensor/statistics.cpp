#include "tensor/statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/job.h"

namespace netloupe {
namespace {

constexpr uint64_t kElementsPerStep = 1 << 20;
constexpr double kBins = 64;

}  // namespace

StatisticsScan::StatisticsScan(TensorReader reader, bool dequantize)
    : reader_(std::move(reader)), dequantize_(dequantize && reader_.can_dequantize()) {
  result_.count = reader_.count();
}

double StatisticsScan::progress() const { return fraction(position_, 2 * reader_.count()); }

void StatisticsScan::step() {
  if (done()) return;
  const uint64_t first = position_ % reader_.count();
  Floats numbers(static_cast<size_t>(std::min(kElementsPerStep, reader_.count() - first)));
  if (dequantize_) {
    reader_.read_real(first, numbers);
  } else {
    reader_.read_numbers(first, numbers);
  }

  if (position_ < reader_.count()) {
    measure_range(numbers);
  } else {
    measure_spread(numbers);
  }
  position_ += numbers.size();
  if (position_ == reader_.count()) prepare_histogram();
}

void StatisticsScan::measure_range(const Floats& numbers) {
  for (const double number : numbers) {
    if (std::isfinite(number)) {
      if (number == 0) ++result_.zeros;
      result_.minimum = std::min(result_.minimum, number);
      result_.maximum = std::max(result_.maximum, number);
      sum_ += number;
    } else {
      ++(std::isnan(number) ? result_.nans : result_.infinities);
    }
  }
}

void StatisticsScan::prepare_histogram() {
  if (result_.finite() == 0) {
    position_ = 2 * reader_.count();
    return;
  }
  result_.mean = sum_ / static_cast<double>(result_.finite());
  // More bins than there are integers in the range would draw as a comb.
  const double range = result_.maximum - result_.minimum;
  const bool is_whole = range == 0 || (!dequantize_ && !is_float(reader_.type()));
  result_.histogram.resize(static_cast<size_t>(is_whole ? std::min(kBins, range + 1) : kBins));
}

void StatisticsScan::measure_spread(const Floats& numbers) {
  const auto bins = static_cast<double>(result_.histogram.size());
  // Halves, because the range of two doubles can overflow.
  const double half_range = result_.maximum / 2 - result_.minimum / 2;
  for (const double number : numbers) {
    if (!std::isfinite(number)) continue;
    squares_ += (number - result_.mean) * (number - result_.mean);
    const double place = half_range > 0 ? (number / 2 - result_.minimum / 2) / half_range : 0;
    ++result_.histogram[static_cast<size_t>(std::clamp(place * bins, 0.0, bins - 1))];
  }
  result_.deviation = std::sqrt(squares_ / static_cast<double>(result_.finite()));
}

}  // namespace netloupe
