#include "tensor/palette.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "io/limits.h"
#include "tensor/reader.h"

namespace netloupe {
namespace {

class PaletteDecoder final : public Decoder {
 public:
  PaletteDecoder(TensorPtr indexes, TensorPtr palette, Ints groups)
      : indexes_(std::move(indexes)), palette_(std::move(palette)), groups_(std::move(groups)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const TensorReader palette(palette_);
    const size_t width = byte_width(palette.type());
    const uint64_t choices = palette.count() / element_count(groups_).value_or(1);
    Bytes entries(static_cast<size_t>(choices) * width);
    std::optional<uint64_t> loaded_group;

    Floats indexes(out.size() / width);
    TensorReader(indexes_).read_numbers(first, indexes);
    for (size_t position = 0; position < indexes.size(); ++position) {
      const uint64_t group = group_of(first + position);
      if (std::exchange(loaded_group, group) != group) palette.read(group * choices, entries);
      const size_t entry = checked_index(static_cast<int64_t>(indexes[position]), choices,
                                         "an element's index", "numbers in the palette");
      std::ranges::copy(std::span(entries).subspan(entry * width, width),
                        out.subspan(position * width).begin());
    }
  }

  std::optional<ElementType> index_type() const override { return indexes_->type; }

 private:
  uint64_t group_of(uint64_t position) const {
    uint64_t group = 0;
    uint64_t groups_inside = 1;
    for (size_t axis = groups_.size(); axis-- > 0;) {
      const uint64_t size = indexes_->dims[axis];
      group += position % size / (size / groups_[axis]) * groups_inside;
      position /= size;
      groups_inside *= groups_[axis];
    }
    return group;
  }

  TensorPtr indexes_;
  TensorPtr palette_;
  Ints groups_;
};

}  // namespace

TensorPtr palette_tensor(const TensorPtr& indexes, const TensorPtr& palette, Ints groups) {
  return seal({.type = palette->type,
               .dims = indexes->dims,
               .bytes = indexes->bytes,
               .decoder = std::make_shared<PaletteDecoder>(indexes, palette, std::move(groups)),
               .encoding = cat(bit_width(indexes->type), "-bit indexes into a palette"),
               .unavailable = indexes->unavailable,
               .stored_size = indexes->stored_bytes(),
               .damaged = indexes->damaged});
}

}  // namespace netloupe
