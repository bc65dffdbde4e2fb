#include "tensor/scales.h"

#include <algorithm>
#include <utility>

#include "tensor/reader.h"

namespace netloupe {
namespace {

uint64_t blocks_along(int64_t size, int64_t block) {
  return static_cast<uint64_t>(size / block + (size % block != 0 ? 1 : 0));
}

// Empty if the scales don't fit.
[[gnu::cold]] Ints block_of_listed_scales(const Quantization& quantization, const Ints& dims) {
  const size_t zero_points = quantization.zero_point.size();
  if (zero_points > 1 && zero_points != quantization.scale.size()) return {};
  Ints block = dims;
  if (quantization.scale.size() == 1) return block;
  const int64_t axis = quantization.axis.value_or(-1);
  if (axis < 0 || axis >= std::ssize(dims)) return {};
  if (std::cmp_not_equal(dims[static_cast<size_t>(axis)], quantization.scale.size())) return {};
  block[static_cast<size_t>(axis)] = 1;
  return block;
}

bool serves(const TensorPtr& numbers, uint64_t blocks) {
  if (!numbers->unavailable.empty() || bit_width(numbers->type) == 0) return false;
  const std::optional<uint64_t> count = element_count(numbers->dims);
  return count == blocks || count == 1U;
}

// A scale, zero point or offset by block. Those in a tensor are read a page at a time.
class PerBlock {
 public:
  explicit PerBlock(const Floats& listed) : numbers_(listed), is_uniform_(listed.size() <= 1) {}

  explicit PerBlock(TensorPtr tensor) : tensor_(std::move(tensor)) {
    is_uniform_ = !tensor_ || element_count(tensor_->dims) == 1U;
    if (tensor_ && is_uniform_) load(0);
  }

  double operator[](uint64_t block) {
    if (is_uniform_) return numbers_.empty() ? 0 : numbers_[0];
    if (block < first_ || block - first_ >= numbers_.size()) load(block);
    return numbers_[static_cast<size_t>(block - first_)];
  }

 private:
  // A row's blocks are met again in the next row, so a page reaches back as well as ahead.
  [[gnu::cold]] void load(uint64_t block) {
    const TensorReader reader(tensor_);
    page_size_ = std::min<uint64_t>(2 * page_size_, 1 << 18);
    first_ = block - std::min(block, page_size_ / 2);
    page_.resize(static_cast<size_t>(std::min(page_size_, reader.count() - first_)));
    reader.read_numbers(first_, page_);
    numbers_ = page_;
  }

  TensorPtr tensor_;
  Floats page_;
  std::span<const double> numbers_;
  uint64_t first_ = 0;
  uint64_t page_size_ = 128;
  bool is_uniform_ = true;
};

}  // namespace

[[gnu::cold]] std::optional<ScaleGrid> ScaleGrid::of(
    std::shared_ptr<const Quantization> quantization, const Ints& dims) {
  if (!quantization || (!quantization->blocks && quantization->scale.empty())) return std::nullopt;
  const std::optional<BlockScales>& stored = quantization->blocks;
  ScaleGrid grid;
  grid.dims_ = dims;
  grid.block_ = stored ? stored->block : block_of_listed_scales(*quantization, dims);
  if (grid.block_.size() != dims.size() || !element_count(dims)) return std::nullopt;
  if (!stored && dims.empty() && quantization->scale.size() > 1) return std::nullopt;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (grid.block_[axis] <= 0) return std::nullopt;
    grid.block_count_ *= blocks_along(dims[axis], grid.block_[axis]);
  }
  if (stored) {
    if (!stored->scale) return std::nullopt;
    for (const TensorPtr& numbers : {stored->scale, stored->zero_point, stored->offset}) {
      if (numbers && !serves(numbers, grid.block_count_)) return std::nullopt;
    }
  }
  grid.quantization_ = std::move(quantization);
  return grid;
}

ScaleGrid::Run ScaleGrid::run_at(uint64_t position) const {
  Run run{.block = 0, .length = UINT64_MAX};
  uint64_t elements_within = 1;
  uint64_t blocks_within = 1;
  for (size_t axis = dims_.size(); axis-- > 0;) {
    const auto size = static_cast<uint64_t>(dims_[axis]);
    const auto block = static_cast<uint64_t>(block_[axis]);
    const uint64_t index = position / elements_within % size;
    // The innermost axis that has several blocks ends the run.
    if (blocks_within == 1 && block < size) {
      const uint64_t steps = std::min(block - index % block, size - index);
      run.length = steps * elements_within - position % elements_within;
    }
    run.block += index / block * blocks_within;
    elements_within *= size;
    blocks_within *= blocks_along(dims_[axis], block_[axis]);
  }
  return run;
}

void ScaleGrid::apply(uint64_t first, std::span<double> numbers) const {
  const std::optional<BlockScales>& stored = quantization_->blocks;
  PerBlock scales = stored ? PerBlock(stored->scale) : PerBlock(quantization_->scale);
  PerBlock zeros = stored ? PerBlock(stored->zero_point) : PerBlock(quantization_->zero_point);
  PerBlock offsets(stored ? stored->offset : nullptr);
  const double factor = stored ? stored->factor : 1;
  const bool has_offsets = stored && stored->offset;
  while (!numbers.empty()) {
    const Run run = run_at(first);
    const auto length = static_cast<size_t>(std::min<uint64_t>(numbers.size(), run.length));
    const double scale = factor * scales[run.block];
    const double zero = zeros[run.block];
    const double offset = offsets[run.block];
    for (double& number : numbers.first(length)) {
      number = scale * (number - zero);
      if (has_offsets) number += offset;
    }
    first += length;
    numbers = numbers.subspan(length);
  }
}

}  // namespace netloupe
