// A zip's directory for the host, which looks for the model among its entries.
#pragma once

#include <cstdint>
#include <string>

#include "io/range.h"
#include "seam/record.h"

namespace netloupe {
namespace api {

// As zip::Entry.
struct ZipEntry {
  std::string name;
  uint64_t size;
  uint64_t packed_size;
  uint32_t method;
  bool encrypted;
  uint32_t crc;
  uint64_t header_offset;
  NETLOUPE_RECORD(ZipEntry, name, size, packed_size, method, encrypted, crc, header_offset)
};

}  // namespace api

// An array of ZipEntry.
std::string zip_listing_json(const Range& archive);

}  // namespace netloupe
