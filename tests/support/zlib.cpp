#include "formats/reader/zlib.h"

#include <zlib.h>

namespace netloupe::zlib {

bool inflate(std::span<const uint8_t> packed, std::span<uint8_t> out) {
  z_stream stream{.next_in = const_cast<uint8_t*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = out.data(),
                  .avail_out = static_cast<uInt>(out.size())};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return false;
  const bool is_whole = ::inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return is_whole;
}

uint32_t crc32(uint32_t crc, std::span<const uint8_t> bytes) {
  return static_cast<uint32_t>(crc32_z(crc, bytes.data(), bytes.size()));
}

}  // namespace netloupe::zlib
