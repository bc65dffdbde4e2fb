#include "formats/om/tiling.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "io/text.h"

namespace netloupe::om {
namespace {

constexpr uint64_t kTile = 16;
// Keeps every product of a few sizes far from overflow.
constexpr uint64_t kMostElements = uint64_t{1} << 40;
constexpr int64_t kWidestTile = 64;

uint64_t round_up(uint64_t size, uint64_t step) { return (size + step - 1) / step * step; }

enum Axis : uint8_t { kN, kC, kH, kW };
using Place = std::array<uint64_t, 4>;  // By Axis.

struct Tiling {
  enum class Kind : uint8_t { kChannels, kFilter, kMatrix };

  Kind kind = Kind::kChannels;
  std::array<uint8_t, 4> order{kN, kC, kH, kW};  // Of the logical shape.
  Place sizes{1, 1, 1, 1};
  uint64_t inner = kTile;  // The innermost stored size, which the vendor calls C0.
  uint64_t groups = 1;
  uint64_t merged_groups = 1;  // So many share a block, along its diagonal.

  uint64_t group_outputs() const { return sizes[kN] / groups; }
  uint64_t padded_outputs() const { return round_up(merged_groups * group_outputs(), kTile); }
  uint64_t padded_channels() const { return round_up(merged_groups * sizes[kC], inner); }
  uint64_t area() const { return sizes[kH] * sizes[kW]; }

  uint64_t stored_count() const {
    if (kind == Kind::kChannels) return sizes[kN] * padded_channels() * area();
    if (kind == Kind::kMatrix)
      return sizes[kN] * round_up(sizes[kH], kTile) * round_up(sizes[kW], inner);
    return round_up(groups, merged_groups) / merged_groups * padded_channels() * area() *
           padded_outputs();
  }

  // How many elements from here on are neighbours in both orders.
  uint64_t run_at(const Place& place, uint64_t position) const {
    const uint8_t inner_axis = kind == Kind::kMatrix ? kW : kC;
    for (size_t level = order.size(); level > 0 && order[level - 1] != inner_axis; --level) {
      if (sizes[order[level - 1]] > 1) return 1;
    }
    return std::min(inner - position % inner, sizes[inner_axis] - place[inner_axis]);
  }

  uint64_t stored_position(const Place& place) const {
    const uint64_t pixel = place[kH] * sizes[kW] + place[kW];
    const uint64_t blocks = padded_channels() / inner;
    if (kind == Kind::kChannels) {  // NC1HWC0 is [N, C / C0, H, W, C0].
      return ((place[kN] * blocks + place[kC] / inner) * area() + pixel) * inner +
             place[kC] % inner;
    }
    if (kind == Kind::kMatrix) {  // FRACTAL_NZ is [batch, columns / C0, rows, C0].
      const uint64_t strip = (place[kN] * round_up(sizes[kW], inner) + place[kW]) / inner;
      return (strip * round_up(sizes[kH], kTile) + place[kH]) * inner + place[kW] % inner;
    }
    // FRACTAL_Z is [merged groups, C / C0, H, W, N, C0].
    const uint64_t group = place[kN] / group_outputs();
    const uint64_t channel = group % merged_groups * sizes[kC] + place[kC];
    const uint64_t output = place[kN] % (merged_groups * group_outputs());
    const uint64_t block = group / merged_groups * blocks + channel / inner;
    return ((block * area() + pixel) * padded_outputs() + output) * inner + channel % inner;
  }
};

class UntilingDecoder final : public Decoder {
 public:
  UntilingDecoder(const Tiling& tiling, Range bytes, uint32_t width)
      : tiling_(tiling), bytes_(std::move(bytes)), width_(width) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    while (out.size() >= width_) {
      Place place{};
      uint64_t rest = first;
      for (size_t level = place.size(); level-- > 0;) {
        const uint8_t axis = tiling_.order[level];
        place[axis] = rest % tiling_.sizes[axis];
        rest /= tiling_.sizes[axis];
      }
      const uint64_t position = tiling_.stored_position(place);
      const uint64_t count =
          std::min<uint64_t>(tiling_.run_at(place, position), out.size() / width_);
      const size_t size = static_cast<size_t>(count) * width_;
      bytes_.read(position * width_, out.first(size), "tensor data");
      out = out.subspan(size);
      first += count;
    }
  }

 private:
  Tiling tiling_;
  Range bytes_;
  uint32_t width_;
};

bool set_image_sizes(Tiling& tiling, const Ints& dims, std::string_view layout) {
  if (dims.size() != 4 || layout.size() != 4) return false;
  for (const uint8_t axis : {kN, kC, kH, kW}) {
    const size_t level = layout.find("NCHW"[axis]);
    if (level == std::string_view::npos) return false;
    tiling.order[level] = axis;
    tiling.sizes[axis] = static_cast<uint64_t>(dims[level]);
  }
  return true;
}

bool plan_filter(Tiling& tiling, const Descriptor& descriptor, std::string_view groups) {
  tiling.kind = Tiling::Kind::kFilter;
  tiling.groups = static_cast<uint64_t>(std::max<int64_t>(1, parse_integer(groups).value_or(1)));
  if (!set_image_sizes(tiling, descriptor.logical_dims(), descriptor.logical_layout()))
    return false;
  if (tiling.sizes[kN] % tiling.groups != 0) return false;
  // As many groups are merged as it takes to fill whole tiles in both directions.
  const uint64_t for_channels = tiling.inner / std::gcd(tiling.sizes[kC], tiling.inner);
  const uint64_t for_outputs = kTile / std::gcd(tiling.group_outputs(), kTile);
  tiling.merged_groups = std::min(std::lcm(for_channels, for_outputs), tiling.groups);
  return true;
}

bool plan(Tiling& tiling, const Descriptor& descriptor, uint64_t count) {
  const Ints& dims = descriptor.logical_dims();
  const std::vector<std::string_view> parts = split(descriptor.layout, ":");
  if (parts[0] == "FRACTAL_Z")
    return plan_filter(tiling, descriptor, parts.size() > 1 ? parts[1] : "");
  if (parts[0] == "FRACTAL_NZ" && dims.size() >= 2) {
    tiling.kind = Tiling::Kind::kMatrix;
    tiling.sizes[kW] = static_cast<uint64_t>(dims.back());
    tiling.sizes[kH] = static_cast<uint64_t>(dims[dims.size() - 2]);
    tiling.sizes[kN] = count / tiling.area();
    return true;
  }
  if (parts[0] != "NC1HWC0") return false;
  if (dims.size() == 4) return set_image_sizes(tiling, dims, descriptor.logical_layout());
  // A vector of one value per channel.
  const Ints& stored = descriptor.dims;
  tiling.sizes[kC] = count;
  return stored.size() == 5 && stored[0] == 1 && stored[2] == 1 && stored[3] == 1;
}

}  // namespace

std::shared_ptr<const Decoder> untiling_decoder(const Descriptor& descriptor, const Range& bytes) {
  const ElementType type = type_named(descriptor.type);
  const uint64_t count = element_count(descriptor.logical_dims()).value_or(0);
  if (bit_width(type) < 8 || count == 0 || count > kMostElements) return nullptr;

  Tiling tiling;
  if (descriptor.has_origin) {
    if (descriptor.dims.empty() || descriptor.dims.back() <= 0 ||
        descriptor.dims.back() > kWidestTile) {
      return nullptr;
    }
    tiling.inner = static_cast<uint64_t>(descriptor.dims.back());
  }
  if (!plan(tiling, descriptor, count)) return nullptr;

  const uint64_t available = bytes.size() / byte_width(type);
  if (descriptor.has_origin) {
    if (element_count(descriptor.dims) != tiling.stored_count()) return nullptr;
  } else {
    // Without stored sizes, C0 is known only for float16. A vector reads the same with any C0.
    if (tiling.kind == Tiling::Kind::kChannels && count == tiling.sizes[kC]) {
      tiling.inner = 1;
    } else if (type != ElementType::kFloat16) {
      return nullptr;
    }
    if (tiling.kind != Tiling::Kind::kChannels && available != tiling.stored_count())
      return nullptr;
  }
  if (available < tiling.stored_count()) return nullptr;
  return std::make_shared<UntilingDecoder>(tiling, bytes, byte_width(type));
}

}  // namespace netloupe::om
