#include "preview/tensor_image.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/error.h"
#include "seam/codec.h"

namespace netloupe::preview {
namespace {

constexpr int64_t kHighestLevel = 127;
constexpr int64_t kNotFinite = 128;
constexpr int64_t kGap = 129;

double largest_magnitude(std::span<const double> numbers) {
  double largest = 0;
  for (const double number : numbers) {
    if (std::isfinite(number)) largest = std::max(largest, std::abs(number));
  }
  return largest;
}

int64_t level_of(double number, double limit) {
  if (!std::isfinite(number)) return kNotFinite;
  return limit == 0 ? 0 : std::llround(number / limit * kHighestLevel);
}

Floats read_part(const TensorReader& reader, bool dequantize, uint64_t first, uint64_t count) {
  Floats numbers(static_cast<size_t>(count));
  if (dequantize) {
    reader.read_real(first, numbers);
  } else {
    reader.read_numbers(first, numbers);
  }
  return numbers;
}

// Where elements share a pixel, the one farthest from zero wins, so that no outlier is lost.
class HeatMapJob final : public Job {
 public:
  HeatMapJob(TensorReader reader, bool dequantize)
      : reader_(std::move(reader)), dequantize_(dequantize) {
    constexpr uint64_t kMostPixels = 256;
    const auto is_long = [](int64_t size) { return size > 1; };
    const auto first_long = std::ranges::find_if(reader_.dims(), is_long);
    image_.rows = first_long == reader_.dims().end() ? 1 : static_cast<uint64_t>(*first_long);
    image_.columns = reader_.count() / image_.rows;
    image_.height = std::min(image_.rows, kMostPixels);
    image_.width = std::min(image_.columns, kMostPixels);
    pixels_.resize(static_cast<size_t>(image_.width * image_.height));
  }

  bool done() const override { return position_ == reader_.count(); }
  double progress() const override { return fraction(position_, reader_.count()); }

  std::string step() override {
    constexpr uint64_t kElementsPerStep = 1 << 20;
    const uint64_t count = std::min(kElementsPerStep, reader_.count() - position_);
    for (const double number : read_part(reader_, dequantize_, position_, count)) {
      const uint64_t y = position_ / image_.columns * image_.height / image_.rows;
      const uint64_t x = position_++ % image_.columns * image_.width / image_.columns;
      double& pixel = pixels_[static_cast<size_t>(y * image_.width + x)];
      if (std::isnan(number) || std::abs(number) > std::abs(pixel)) pixel = number;
    }
    if (!done()) return "";
    image_.limit = largest_magnitude(pixels_);
    for (const double pixel : pixels_) image_.levels.push_back(level_of(pixel, image_.limit));
    return seam::to_json(image_);
  }

 private:
  TensorReader reader_;
  bool dequantize_;
  api::TensorImage image_;
  Floats pixels_;
  uint64_t position_ = 0;
};

class FiltersJob final : public Job {
 public:
  FiltersJob(TensorReader reader, bool dequantize, FilterAxes axes)
      : reader_(std::move(reader)), dequantize_(dequantize), axes_(axes) {}

  bool done() const override { return is_done_; }
  double progress() const override { return is_done_ ? 1 : 0; }

  std::string step() override {
    api::TensorImage image{.channels = size_of(axes_.inputs),
                           .rows = size_of(axes_.height),
                           .columns = size_of(axes_.width),
                           .filters = size_of(axes_.outputs)};
    // A little wider than high, like the panel.
    const uint64_t across = std::min(
        image.filters,
        static_cast<uint64_t>(std::ceil(std::sqrt(1.5 * static_cast<double>(image.filters)))));
    image.width = across * (image.columns + 1) - 1;
    image.height = (image.filters + across - 1) / across * (image.rows + 1) - 1;
    image.levels.assign(static_cast<size_t>(image.width * image.height * image.channels), kGap);

    const Floats weights = read_part(reader_, dequantize_, 0, reader_.count());
    for (uint64_t filter = 0; filter < image.filters; ++filter) {
      const Floats own = pixels_of(filter, weights);
      const double limit = largest_magnitude(own);
      const uint64_t top = filter / across * (image.rows + 1);
      const uint64_t left = filter % across * (image.columns + 1);
      const uint64_t row_length = image.columns * image.channels;
      for (size_t index = 0; index < own.size(); ++index) {
        const uint64_t start = ((top + index / row_length) * image.width + left) * image.channels;
        image.levels[static_cast<size_t>(start + index % row_length)] = level_of(own[index], limit);
      }
    }
    is_done_ = true;
    return seam::to_json(image);
  }

 private:
  uint64_t size_of(size_t axis) const { return static_cast<uint64_t>(reader_.dims()[axis]); }

  uint64_t stride_of(size_t axis) const {
    uint64_t stride = 1;
    while (++axis < reader_.dims().size()) stride *= size_of(axis);
    return stride;
  }

  // By row, column and channel.
  Floats pixels_of(uint64_t filter, const Floats& weights) const {
    Floats pixels;
    for (uint64_t y = 0; y < size_of(axes_.height); ++y) {
      for (uint64_t x = 0; x < size_of(axes_.width); ++x) {
        for (uint64_t channel = 0; channel < size_of(axes_.inputs); ++channel) {
          const uint64_t position = filter * stride_of(axes_.outputs) +
                                    y * stride_of(axes_.height) + x * stride_of(axes_.width) +
                                    channel * stride_of(axes_.inputs);
          pixels.push_back(weights[static_cast<size_t>(position)]);
        }
      }
    }
    return pixels;
  }

  TensorReader reader_;
  bool dequantize_;
  FilterAxes axes_;
  bool is_done_ = false;
};

}  // namespace

std::unique_ptr<Job> image_job(TensorReader reader, bool dequantize,
                               std::optional<FilterAxes> axes) {
  if (reader.count() == 0) fail("it has no elements");
  if (axes && reader.dims().size() == 4) {
    return std::make_unique<FiltersJob>(std::move(reader), dequantize, *axes);
  }
  return std::make_unique<HeatMapJob>(std::move(reader), dequantize);
}

}  // namespace netloupe::preview
