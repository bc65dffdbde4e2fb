// A tensor as NumPy's .npy: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#pragma once

#include "io/job.h"
#include "tensor/reader.h"

namespace netloupe {

// Types that NumPy lacks are widened without loss: narrow integers to 8 bits, bfloat16 and
// smaller floats to float32, and complex32 to complex64. Strings become byte strings. Dequantised
// values are float32.
class NpyJob final : public Job {
 public:
  NpyJob(TensorReader reader, bool dequantize);

  std::string step() override;
  bool done() const override { return has_header_ && position_ == reader_.count(); }
  double progress() const override { return fraction(position_, reader_.count()); }

 private:
  bool writes_float32() const;
  void measure_strings();
  std::string header() const;
  std::string elements(size_t count) const;

  TensorReader reader_;
  bool dequantize_;
  size_t width_ = 1;  // Of an element in the file.
  bool has_header_ = false;
  uint64_t position_ = 0;
};

}  // namespace netloupe
