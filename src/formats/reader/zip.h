// The directory of a zip file, zip64 included. Bytes before the first entry are allowed.
// https://pkware.cachefly.net/webdocs/casestudies/APPNOTE.TXT
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/range.h"

namespace netloupe::zip {

inline constexpr uint16_t kStored = 0;
inline constexpr uint16_t kDeflated = 8;

struct Entry {
  std::string name;  // With its folders, joined by "/".
  uint64_t size = 0;
  uint64_t packed_size = 0;
  uint16_t method = kStored;
  bool encrypted = false;
  uint32_t crc = 0;
  uint64_t header_offset = 0;  // Of its local header, in `archive`.
  Range archive;

  // The unpacked bytes. Nothing is read until they are, and a stored entry stays in the file.
  // Damage fails that read: always if the entry is deflated, and if it is stored, once it has been
  // read in order from start to end.
  Range data() const;
};

// In the directory's order, without the entries that are folders. Reads the directory alone.
std::vector<Entry> entries(const Range& archive);

}  // namespace netloupe::zip
