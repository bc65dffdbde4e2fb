#include "document/zip_listing.h"

#include <utility>
#include <vector>

#include "formats/reader/zip.h"
#include "seam/codec.h"

namespace netloupe {

std::string zip_listing_json(const Range& archive) {
  std::vector<api::ZipEntry> listing;
  for (zip::Entry& entry : zip::entries(archive)) {
    listing.push_back({std::move(entry.name), entry.size, entry.packed_size, entry.method,
                       entry.encrypted, entry.crc, entry.header_offset});
  }
  return seam::to_json(listing);
}

}  // namespace netloupe
