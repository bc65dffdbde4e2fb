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
  PaletteDecoder(TensorPtr indexes, TensorPtr palette)
      : indexes_(std::move(indexes)), palette_(std::move(palette)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const TensorReader palette(palette_);
    const size_t width = byte_width(palette.type());
    Bytes entries(static_cast<size_t>(palette.count()) * width);
    palette.read(0, entries);

    Floats indexes(out.size() / width);
    TensorReader(indexes_).read_numbers(first, indexes);
    for (size_t position = 0; position < indexes.size(); ++position) {
      const size_t entry = checked_index(static_cast<int64_t>(indexes[position]), palette.count(),
                                         "an element's index", "numbers in the palette");
      std::ranges::copy(std::span(entries).subspan(entry * width, width),
                        out.subspan(position * width).begin());
    }
  }

 private:
  TensorPtr indexes_;
  TensorPtr palette_;
};

}  // namespace

TensorPtr palette_tensor(const TensorPtr& indexes, const TensorPtr& palette) {
  return seal({.type = palette->type,
               .dims = indexes->dims,
               .bytes = indexes->bytes,
               .decoder = std::make_shared<PaletteDecoder>(indexes, palette),
               .encoding = cat(bit_width(indexes->type), "-bit indexes into a palette"),
               .unavailable = indexes->unavailable,
               .stored_size = indexes->stored_bytes(),
               .damaged = indexes->damaged});
}

}  // namespace netloupe
