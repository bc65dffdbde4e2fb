#include "formats/mnn/decoders.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "io/error.h"
#include "io/limits.h"
#include "sort/sort.h"
#include "tensor/elements.h"

namespace netloupe::mnn {
namespace {

constexpr uint64_t kEntriesPerBlock = 4096;

class QuantizedDecoder final : public Decoder {
 public:
  QuantizedDecoder(Range bytes, std::optional<StreamOptions> options, uint64_t count, Scales scales)
      : bytes_(std::move(bytes)), options_(options), count_(count), scales_(std::move(scales)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    if (!options_) {
      bytes_.read(first, out, "weights");
    } else if (options_->is_sparse) {
      read_sparse(stream(*options_), first, out);
    } else {
      stream(*options_).read_values(first, out);
    }
  }

  bool has_real_values() const override {
    return scales_.group_count() > 0 && count_ > 0 && count_ % scales_.group_count() == 0;
  }

  void read_real(uint64_t first, std::span<double> out) const override {
    Bytes stored(out.size());
    read(first, stored);
    const uint64_t group_size = count_ / scales_.group_count();
    const uint64_t first_group = first / group_size;
    const uint64_t groups = (first + out.size() - 1) / group_size - first_group + 1;
    const uint32_t width = scales_.numbers_per_group();
    const Floats numbers = scales_.read(first_group * width, groups * width);

    size_t index = 0;
    for (size_t group = 0; group < groups; ++group) {
      const double minimum = scales_.has_minimums ? numbers[group * width] : 0;
      const double scale = numbers[(group + 1) * width - 1];
      const uint64_t end = (first_group + group + 1) * group_size - first;
      for (; index < std::min<uint64_t>(end, out.size()); ++index) {
        const int32_t steps = static_cast<int8_t>(stored[index]) - scales_.lowest;
        out[index] = scales_.factor * (minimum + steps * scale);
      }
    }
  }

  Floats scales() const override {
    const Floats numbers = scales_.read(0, scales_.number_count());
    const uint32_t width = scales_.numbers_per_group();
    Floats scales;
    for (size_t index = width - 1; index < numbers.size(); index += width) {
      scales.push_back(scales_.factor * numbers[index]);
    }
    return scales;
  }

 private:
  const Stream& stream(StreamOptions options) const {
    if (!stream_) stream_.emplace(bytes_, options);
    if (stream_->count != count_) {
      fail("its stream holds ", stream_->count, " weights, but its shape needs ", count_);
    }
    return *stream_;
  }

  static Bytes block_of_steps(const Stream& stream, uint64_t block) {
    const uint64_t first = block * kEntriesPerBlock;
    Bytes steps(static_cast<size_t>(std::min(kEntriesPerBlock, stream.entries - first)));
    stream.steps.read(first, steps);
    return steps;
  }

  // A position is the sum of all steps so far, so one pass notes the sum before each block.
  void find_block_starts(const Stream& stream) const {
    std::vector<uint64_t> starts;
    uint64_t position = 0;
    for (uint64_t block = 0; block * kEntriesPerBlock < stream.entries; ++block) {
      starts.push_back(position);
      for (const uint8_t step : block_of_steps(stream, block)) position += step;
      if (position >= count_)
        fail("an entry lies at ", position, ", past its ", count_, " weights");
    }
    block_starts_ = std::move(starts);
  }

  // Where rows have minimums, what isn't listed is the integer nearest to a real 0.
  void fill_unlisted(const Stream& stream, uint64_t first, std::span<uint8_t> out) const {
    std::ranges::fill(out, 0);
    if (scales_.number_count() != 2 * stream.rows) return;
    const uint64_t row_size = count_ / stream.rows;
    const int32_t lowest = -(1 << (stream.indexes.bits - 1));
    while (!out.empty()) {
      const Floats pair = scales_.read(2 * (first / row_size), 2);
      const double steps = pair[1] > 1e-6 ? std::round(-pair[0] / pair[1]) : 0;
      const int32_t filler = lowest + (std::abs(steps) < 1e9 ? static_cast<int32_t>(steps) : 0);
      const auto length =
          static_cast<size_t>(std::min<uint64_t>(out.size(), row_size - first % row_size));
      std::ranges::fill(out.first(length), static_cast<uint8_t>(filler));
      first += length;
      out = out.subspan(length);
    }
  }

  void read_sparse(const Stream& stream, uint64_t first, std::span<uint8_t> out) const {
    if (block_starts_.empty()) find_block_starts(stream);
    fill_unlisted(stream, first, out);
    const uint64_t end = first + out.size();
    size_t block = std::ranges::lower_bound(block_starts_, first) - block_starts_.begin();
    if (block > 0) --block;
    for (; block < block_starts_.size() && block_starts_[block] < end; ++block) {
      const Bytes steps = block_of_steps(stream, block);
      Bytes values(steps.size());
      stream.read_values(block * kEntriesPerBlock, values);
      uint64_t position = block_starts_[block];
      for (size_t entry = 0; entry < steps.size(); ++entry) {
        position += steps[entry];
        if (position >= first && position < end) {
          out[static_cast<size_t>(position - first)] = values[entry];
        }
      }
    }
  }

  Range bytes_;
  std::optional<StreamOptions> options_;
  uint64_t count_;
  Scales scales_;
  mutable std::optional<Stream> stream_;
  mutable std::vector<uint64_t> block_starts_;
};

class IndexedDecoder final : public Decoder {
 public:
  IndexedDecoder(Range positions, Scales values, uint64_t count)
      : positions_(std::move(positions)), values_(std::move(values)), count_(count) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    if (entries_.empty()) load_entries();
    std::ranges::fill(out, 0);
    const uint64_t end = first + out.size() / sizeof(float);
    auto entry = std::ranges::lower_bound(entries_, first << 32);
    for (; entry != entries_.end() && *entry >> 32 < end; ++entry) {
      const auto bits = static_cast<uint32_t>(*entry);
      const auto index = static_cast<size_t>((*entry >> 32) - first);
      std::memcpy(&out[index * sizeof bits], &bits, sizeof bits);
    }
  }

 private:
  void load_entries() const {
    const uint64_t count = positions_.size() / sizeof(uint32_t);
    if (values_.number_count() != count) {
      fail("it has ", count, " positions, but ", values_.number_count(), " values");
    }
    const Floats values = values_.read(0, count);
    const Range positions(positions_.read_all());
    Cursor cursor(positions);
    std::vector<uint64_t> entries;
    entries.reserve(values.size());
    for (const double value : values) {
      const auto position = cursor.read<uint32_t>("a position");
      checked_index(position, count_, "a position", "weights");
      const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
      entries.push_back(uint64_t{position} << 32 | bits);
    }
    merge_sort(entries);
    entries_ = std::move(entries);
  }

  Range positions_;
  Scales values_;
  uint64_t count_;
  // Ascending. The upper half is the position, and the lower the float's bits.
  mutable std::vector<uint64_t> entries_;
};

class StringDecoder final : public Decoder {
 public:
  explicit StringDecoder(std::vector<std::string> strings) : strings_(std::move(strings)) {}

  std::vector<std::string> read_strings(uint64_t first, size_t count) const override {
    if (first + count > strings_.size()) fail("the file has only ", strings_.size(), " strings");
    const auto start = strings_.begin() + static_cast<ptrdiff_t>(first);
    return {start, start + static_cast<ptrdiff_t>(count)};
  }

 private:
  std::vector<std::string> strings_;
};

}  // namespace

Floats Scales::read(uint64_t first, uint64_t count) const {
  limits::kBytesAtOnce.check(count * sizeof(double));
  const uint32_t width = byte_width(type);
  const Bytes elements = bytes.slice(first * width, count * width, "scales").read_all();
  Floats numbers(static_cast<size_t>(count));
  if (count > 0) to_numbers(type, elements, numbers);
  return numbers;
}

std::shared_ptr<const Decoder> quantized_decoder(Range bytes, std::optional<StreamOptions> stream,
                                                 uint64_t count, Scales scales) {
  return std::make_shared<QuantizedDecoder>(std::move(bytes), stream, count, std::move(scales));
}

std::shared_ptr<const Decoder> indexed_decoder(Range positions, Scales values, uint64_t count) {
  limits::kExpandedElements.check(count);
  return std::make_shared<IndexedDecoder>(std::move(positions), std::move(values), count);
}

std::shared_ptr<const Decoder> string_decoder(std::vector<std::string> strings) {
  return std::make_shared<StringDecoder>(std::move(strings));
}

}  // namespace netloupe::mnn
