// Programs and data files keep their large data in segments, which follow the flatbuffer.
#pragma once

#include <vector>

#include "executorch_generated.h"
#include "formats/flat/image.h"
#include "model/builder.h"

namespace netloupe::executorch {

using SegmentList = flatbuffers::Vector<flatbuffers::Offset<schema::Segment>>;

class Segments {
 public:
  // `base` is where in the file their offsets count from. Warns if the file ends too soon.
  Segments(const Range& file, uint64_t base, const SegmentList* list, ModelBuilder& model);

  // As much of it as the file holds. Fails if there is no such segment.
  const Range& operator[](uint64_t index) const;

 private:
  std::vector<Range> segments_;
};

// As much of that stretch as there is, so that a file which is cut short loses only some tensors.
Range surviving_part(const Range& bytes, uint64_t offset, uint64_t size = UINT64_MAX);

}  // namespace netloupe::executorch
