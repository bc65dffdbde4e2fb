#include "formats/executorch/segments.h"

#include <algorithm>

namespace netloupe::executorch {

Segments::Segments(const Range& file, uint64_t base, const SegmentList* list, ModelBuilder& model) {
  const Range data = surviving_part(file, base);
  for (const schema::Segment* segment : flat::each(list)) {
    segments_.push_back(surviving_part(data, segment->offset(), segment->size()));
    if (segments_.back().size() < segment->size()) {
      model.warn(
          "A file ends inside its data segments, so some weights are lost. It may be cut short.");
    }
  }
}

const Range& Segments::operator[](uint64_t index) const {
  return segments_[checked_index(static_cast<int64_t>(index), segments_.size(), "its segment",
                                 "segments")];
}

Range surviving_part(const Range& bytes, uint64_t offset, uint64_t size) {
  offset = std::min(offset, bytes.size());
  return bytes.slice(offset, std::min(size, bytes.size() - offset), "a segment");
}

}  // namespace netloupe::executorch
