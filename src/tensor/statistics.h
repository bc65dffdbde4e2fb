#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "tensor/reader.h"

namespace netloupe {

struct Statistics {
  uint64_t count = 0;
  uint64_t zeros = 0;
  uint64_t nans = 0;
  uint64_t infinities = 0;
  // The rest is about the finite elements.
  double minimum = std::numeric_limits<double>::infinity();
  double maximum = -std::numeric_limits<double>::infinity();
  double mean = 0;
  double deviation = 0;
  std::vector<uint64_t> histogram;  // Equal bins from minimum to maximum.

  uint64_t finite() const { return count - nans - infinities; }
};

// Streams a tensor twice: for its range and mean, then for its deviation and histogram.
class StatisticsScan {
 public:
  StatisticsScan(TensorReader reader, bool dequantize);

  bool done() const { return position_ == 2 * reader_.count(); }
  double progress() const;
  void step();
  const Statistics& result() const { return result_; }

 private:
  void measure_range(const Floats& numbers);
  void prepare_histogram();
  void measure_spread(const Floats& numbers);

  TensorReader reader_;
  bool dequantize_;
  uint64_t position_ = 0;  // Runs on through the second pass.
  double sum_ = 0;
  double squares_ = 0;
  Statistics result_;
};

}  // namespace netloupe
