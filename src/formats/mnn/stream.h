// The packed streams of IDST types 1 and 2: int8 weights as indexes into a table of their values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "io/range.h"

namespace netloupe::mnn {

// Numbers of up to 8 bits, packed from the highest bit down.
struct PackedRun {
  Range bytes;
  uint32_t bits = 0;

  void read(uint64_t first, std::span<uint8_t> out) const;
};

struct StreamOptions {
  bool is_sparse = false;
  bool has_wide_dims = false;
};

// Making one reads only the headers.
struct Stream {
  Stream(const Range& bytes, StreamOptions options);

  // The values of the entries from `first` on, as int8.
  void read_values(uint64_t first, std::span<uint8_t> out) const;

  uint64_t count = 1;  // Of weights.
  uint64_t rows = 0;
  uint64_t entries = 0;  // All weights, unless the stream is sparse.
  PackedRun steps;       // Sparse: the distance from each entry to the one before.
  PackedRun indexes;
  uint32_t table_size = 0;
  std::array<int8_t, 256> table{};  // Ascending.
};

// The width at which `count` weights and a full table make a dense stream of this size, if any.
// It spares reading the stream, which may be far away or missing.
std::optional<uint32_t> bits_by_size(uint64_t size, uint64_t count, bool has_wide_dims);

}  // namespace netloupe::mnn
