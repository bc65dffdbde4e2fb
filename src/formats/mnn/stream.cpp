#include "formats/mnn/stream.h"

#include <algorithm>
#include <bit>

#include "io/error.h"
#include "io/limits.h"
#include "sort/sort.h"

namespace netloupe::mnn {
namespace {

constexpr uint32_t kLargestRank = 4;

uint64_t packed_size(uint64_t count, uint32_t bits) { return (count * bits + 7) / 8; }

PackedRun take_run(Cursor& cursor, uint64_t count, uint32_t bits, std::string_view what) {
  if (bits > 8) fail(what, " have ", bits, " bits each, but at most 8 are possible");
  return {cursor.take(packed_size(count, bits), what), bits};
}

}  // namespace

void PackedRun::read(uint64_t first, std::span<uint8_t> out) const {
  if (bits == 8) {
    bytes.read(first, out, "packed weights");
    return;
  }
  // Two spare bytes let every number be cut from a window of 16 bits.
  uint64_t bit = first * bits % 8;
  Bytes packed(static_cast<size_t>((bit + uint64_t{out.size()} * bits + 7) / 8) + 2);
  bytes.read(first * bits / 8, std::span(packed).first(packed.size() - 2), "packed weights");
  const uint32_t mask = (1U << bits) - 1;
  for (uint8_t& number : out) {
    const auto byte = static_cast<size_t>(bit / 8);
    const uint32_t window = packed[byte] << 8 | packed[byte + 1];
    number = static_cast<uint8_t>(window >> (16 - bits - bit % 8) & mask);
    bit += bits;
  }
}

Stream::Stream(const Range& bytes, StreamOptions options) {
  Cursor cursor(bytes);
  const uint32_t rank = cursor.read<uint8_t>("the rank");
  if (rank == 0 || rank > kLargestRank) fail("the stream's rank is ", rank, ", not 1 to 4");
  for (uint32_t axis = 0; axis < rank; ++axis) {
    const uint32_t size = options.has_wide_dims ? cursor.read<uint32_t>("a dimension")
                                                : cursor.read<uint16_t>("a dimension");
    if (axis == 0) rows = size;
    count = checked_product(count, size, "the number of weights");
  }
  (options.is_sparse ? limits::kExpandedElements : limits::kElements).check(count);

  entries = count;
  if (options.is_sparse) {
    entries = cursor.read<uint32_t>("the number of entries");
    const uint32_t step_bits = cursor.read<uint8_t>("the width of a step");
    steps = take_run(cursor, entries, step_bits, "the steps");
  }

  table_size = cursor.read<uint8_t>("the table's size");
  if (table_size == 0) table_size = 256;
  cursor.take(table_size, "the table")
      .read(0, {reinterpret_cast<uint8_t*>(table.data()), table_size}, "the table");
  merge_sort(std::span(table.data(), table_size));
  const uint32_t index_bits = std::max(1, std::bit_width(table_size - 1));
  indexes = take_run(cursor, entries, index_bits, "the weights");
}

void Stream::read_values(uint64_t first, std::span<uint8_t> out) const {
  indexes.read(first, out);
  uint8_t largest = 0;
  for (const uint8_t index : out) largest = std::max(largest, index);
  if (largest >= table_size) checked_index(largest, table_size, "an index", "values in the table");
  for (uint8_t& number : out) number = static_cast<uint8_t>(table[number]);
}

std::optional<uint32_t> bits_by_size(uint64_t size, uint64_t count, bool has_wide_dims) {
  const uint32_t header_size = has_wide_dims ? 10 : 6;  // At rank 2, which the converter writes.
  for (uint32_t bits = 1; bits <= 8; ++bits) {
    if (header_size + (1U << bits) + packed_size(count, bits) == size) return bits;
  }
  return std::nullopt;
}

}  // namespace netloupe::mnn
