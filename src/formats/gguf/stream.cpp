#include "formats/gguf/stream.h"

#include <cstring>

namespace netloupe::gguf {

uint64_t Stream::count(std::string_view what) {
  return dialect_.version == 1 ? number<uint32_t>(what) : number<uint64_t>(what);
}

std::string Stream::string(std::string_view what) { return take(count(what), what).read_text(); }

Range Stream::take(uint64_t size, std::string_view what) {
  Range taken = bytes_.slice(position_, size, what);
  position_ += size;
  return taken;
}

// A vocabulary has no stored size, so each of its lengths must be read. Reading them from a window
// is several times as fast as asking the file for each.
Range Stream::take_strings(uint64_t count, std::string_view what) {
  constexpr size_t kWindowBytes = 32 << 10;
  const size_t width = dialect_.version == 1 ? 4 : 8;
  const uint64_t start = position_;
  Bytes window(kWindowBytes + sizeof(uint64_t));
  while (count > 0) {
    const auto size = static_cast<size_t>(std::clamp<uint64_t>(remaining(), width, kWindowBytes));
    bytes_.read(position_, std::span(window).first(size), what);
    uint64_t place = 0;
    for (; count > 0 && place + width <= size; --count) {
      uint64_t length = 0;
      std::memcpy(&length, window.data() + place, sizeof length);
      if (width == 4) length &= UINT32_MAX;
      if (dialect_.big_endian) length = std::byteswap(length) >> (64 - (8 * width));
      place += width + std::min(length, bytes_.size());
    }
    take(place, what);
  }
  return bytes_.slice(start, position_ - start, what);
}

}  // namespace netloupe::gguf
