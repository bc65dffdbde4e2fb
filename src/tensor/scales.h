// Finds the scale of each element of a quantised tensor, and applies it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/tensor.h"

namespace netloupe {

// A tensor divided into blocks that share a scale. One scale for all is one block, and a scale per
// channel is a block per channel.
class ScaleGrid {
 public:
  // Nothing if there are no scales, if they can't be read, or if they don't fit these sizes.
  static std::optional<ScaleGrid> of(std::shared_ptr<const Quantization> quantization,
                                     const Ints& dims);

  uint64_t block_count() const { return block_count_; }
  // Turns the stored numbers from position `first` on into real ones.
  void apply(uint64_t first, std::span<double> numbers) const;

 private:
  // Consecutive elements of one block.
  struct Run {
    uint64_t block;
    uint64_t length;
  };

  Run run_at(uint64_t position) const;

  std::shared_ptr<const Quantization> quantization_;
  Ints dims_;
  Ints block_;
  uint64_t block_count_ = 1;
};

}  // namespace netloupe
