// web/src/core/zlib.ts is the other end.
#include "formats/reader/zlib.h"

#include <emscripten/val.h>

namespace netloupe::zlib {
namespace {

using emscripten::val;

val view_of(std::span<const uint8_t> bytes) {
  return val(emscripten::typed_memory_view(bytes.size(), bytes.data()));
}

}  // namespace

bool inflate(std::span<const uint8_t> packed, std::span<uint8_t> out) {
  return val::module_property("zlib").call<bool>("inflate", view_of(packed), view_of(out));
}

uint32_t crc32(uint32_t crc, std::span<const uint8_t> bytes) {
  return val::module_property("zlib").call<uint32_t>("crc32", crc, view_of(bytes));
}

}  // namespace netloupe::zlib
