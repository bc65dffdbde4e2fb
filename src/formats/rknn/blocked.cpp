#include "formats/rknn/blocked.h"

#include <cstring>

#include "io/error.h"

namespace netloupe::rknn {
namespace {

constexpr size_t kSizesPerBlock = 6;
constexpr size_t kMostBlocks = 4;
constexpr uint64_t kAlignment = 64;

struct Block {
  uint64_t tiles = 0;  // I1
  uint64_t width = 0;  // I2

  uint64_t inputs() const { return tiles * width; }
};

// A band is a row of slabs, each of which holds all the weights of a few output channels.
struct Band {
  uint64_t slabs = 0;   // O1
  uint64_t height = 0;  // O2
  Block main;
  Block rest;

  uint64_t outputs() const { return slabs * height; }
  uint64_t inputs() const { return main.inputs() + rest.inputs(); }
};

struct Arrangement {
  Band main;
  Band rest;
  uint64_t inputs = 0;  // Without the padding.
  uint64_t area = 0;    // H × W

  uint64_t slab_elements(const Band& band) const { return band.height * band.inputs() * area; }
  uint64_t elements(const Band& band) const { return band.slabs * slab_elements(band); }
};

// Nothing unless the blocks cover the filter, so that every element lies inside them.
std::optional<Arrangement> arrange(const Ints& stored, const Ints& shape) {
  const size_t blocks = stored.size() / kSizesPerBlock;
  if (shape.size() != 4 || stored.size() % kSizesPerBlock != 0 || blocks > kMostBlocks ||
      element_count(shape).value_or(0) == 0) {
    return std::nullopt;
  }
  Arrangement result{.inputs = static_cast<uint64_t>(shape[1]),
                     .area = static_cast<uint64_t>(shape[2] * shape[3])};
  for (size_t index = 0; index < blocks; ++index) {
    const int64_t* first = &stored[index * kSizesPerBlock];
    const Ints sizes(first, first + kSizesPerBlock);
    const std::optional<uint64_t> count = element_count(sizes);
    if (!count || sizes[2] != shape[2] || sizes[3] != shape[3]) return std::nullopt;
    if (*count == 0) continue;
    const auto size = [&](size_t axis) { return static_cast<uint64_t>(sizes[axis]); };
    const auto joins = [&](const Band& band) {
      return band.slabs == size(0) && band.height == size(4) && band.rest.tiles == 0;
    };
    Band& band = result.main.slabs == 0 || (result.rest.slabs == 0 && joins(result.main))
                     ? result.main
                     : result.rest;
    if (band.slabs == 0) {
      band = {size(0), size(4), {size(1), size(5)}};
    } else if (joins(band)) {
      band.rest = {size(1), size(5)};
    } else {
      return std::nullopt;
    }
  }
  const auto spans_inputs = [&](const Band& band) {
    return band.slabs == 0 || band.inputs() >= result.inputs;
  };
  if (result.main.outputs() + result.rest.outputs() < static_cast<uint64_t>(shape[0]) ||
      !spans_inputs(result.main) || !spans_inputs(result.rest)) {
    return std::nullopt;
  }
  return result;
}

class BlockedDecoder final : public Decoder {
 public:
  BlockedDecoder(Range bytes, const Arrangement& arrangement, uint32_t width,
                 ZeroPoints zero_points)
      : bytes_(std::move(bytes)),
        arrangement_(arrangement),
        width_(width),
        zero_points_(zero_points) {}

  bool is_presumed() const override { return zero_points_ != ZeroPoints::kApart; }

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const uint64_t per_output = arrangement_.inputs * arrangement_.area;
    Bytes slab;
    uint64_t loaded = UINT64_MAX;
    for (uint64_t position = first; !out.empty();) {
      uint64_t output = position / per_output;
      const bool in_rest = output >= arrangement_.main.outputs();
      const Band& band = in_rest ? arrangement_.rest : arrangement_.main;
      if (in_rest) output -= arrangement_.main.outputs();

      const uint64_t slab_size = arrangement_.slab_elements(band);
      const uint64_t start = (in_rest ? arrangement_.elements(arrangement_.main) : 0) +
                             output / band.height * slab_size;
      if (start != loaded) {
        slab = read_slab(start, slab_size);
        loaded = start;
      }
      for (uint64_t index = position % per_output; index < per_output && !out.empty(); ++index) {
        const uint64_t place = place_in_slab(band, output % band.height, index);
        std::memcpy(out.data(), &slab[static_cast<size_t>(place * width_)], width_);
        out = out.subspan(width_);
        ++position;
      }
    }
  }

 private:
  Bytes read_slab(uint64_t start, uint64_t size) const {
    if (zero_points_ == ZeroPoints::kApart) {
      return bytes_.slice(start * width_, size * width_, "a filter").read_all();
    }
    const Bytes mixed = bytes_.slice(start * 2, size * 2, "a filter").read_all();
    const size_t run = zero_points_ == ZeroPoints::kAfterEach ? 1 : 2;
    Bytes weights;
    Bytes zeros;
    for (size_t index = 0; index < mixed.size(); ++index) {
      (index / run % 2 == 0 ? weights : zeros).push_back(mixed[index]);
    }
    if (weights.size() != zeros.size() || !is_even_per_channel(zeros)) {
      fail("the depthwise weights are in an order that is not known");
    }
    return weights;
  }

  // The order is known only by chip, so the zero points have to confirm it.
  bool is_even_per_channel(const Bytes& zeros) const {
    const uint64_t area = arrangement_.area;
    const auto zero_at = [&](uint64_t index) {
      return zeros[static_cast<size_t>(place_in_slab(arrangement_.main, 0, index))];
    };
    for (uint64_t index = 0; index < arrangement_.inputs * area; ++index) {
      if (zero_at(index) != zero_at(index - index % area)) return false;
    }
    return true;
  }

  // `index` counts the weights of one output channel, which is the slab's `row`.
  uint64_t place_in_slab(const Band& band, uint64_t row, uint64_t index) const {
    const uint64_t area = arrangement_.area;
    uint64_t input = index / area;
    const bool in_rest = input >= band.main.inputs();
    const uint64_t start = in_rest ? band.main.inputs() * area * band.height : 0;
    const uint64_t width = in_rest ? band.rest.width : band.main.width;
    if (in_rest) input -= band.main.inputs();
    return start + ((input / width * area + index % area) * band.height + row) * width +
           input % width;
  }

  Range bytes_;
  Arrangement arrangement_;
  uint32_t width_;
  ZeroPoints zero_points_;
};

}  // namespace

void unpack_filter(const Ints& stored_shape, ZeroPoints zero_points, Tensor& tensor) {
  tensor.encoding = "blocked for the NPU";
  const std::optional<Arrangement> blocks = arrange(stored_shape, tensor.dims);
  if (!blocks || bit_width(tensor.type) < 8) {
    tensor.unavailable = "its blocks are arranged in a way that is not known";
    return;
  }
  const uint32_t width = byte_width(tensor.type);
  const uint64_t needed = (blocks->elements(blocks->main) + blocks->elements(blocks->rest)) * width;
  const uint64_t size = tensor.bytes.size();
  const bool has_zero_points = width == 1 && tensor.dims[0] == 1 && size >= 2 * needed;
  const uint64_t expected = has_zero_points ? 2 * needed : needed;
  if (size < expected) {
    tensor.unavailable = "the file has too few bytes for its blocks";
  } else if (size >= expected + kAlignment) {
    // As in the first layer on an RK3576, which doesn't follow its stored shape.
    tensor.unavailable = "it has more bytes than its blocks, in an order that is not known";
  } else if (has_zero_points && zero_points == ZeroPoints::kApart) {
    tensor.unavailable = "this chip keeps int8 depthwise weights in an order that is not known";
  } else {
    tensor.decoder = std::make_shared<BlockedDecoder>(
        tensor.bytes, *blocks, width, has_zero_points ? zero_points : ZeroPoints::kApart);
  }
}

}  // namespace netloupe::rknn
