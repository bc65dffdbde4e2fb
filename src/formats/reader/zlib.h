// The two things of zlib that zip files need. The program defines them: wasm/zlib.cpp calls the
// host's code, so the module carries none, and tests/support/zlib.cpp calls zlib itself.
#pragma once

#include <cstdint>
#include <span>

namespace netloupe::zlib {

// Unpacks a raw deflate stream. False if it is damaged, or does not fill `out`.
bool inflate(std::span<const uint8_t> packed, std::span<uint8_t> out);

// Continues a CRC-32, which starts at 0.
uint32_t crc32(uint32_t crc, std::span<const uint8_t> bytes);

}  // namespace netloupe::zlib
