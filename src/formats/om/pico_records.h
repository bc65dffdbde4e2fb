// The records that follow a PICO file's machine code. HiSilicon publishes no definition, so all
// meanings here are read off real files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/range.h"
#include "model/shape.h"

namespace netloupe::om::pico {

enum RecordId : uint16_t {
  kToolVersion = 0x006,
  kScratchSize = 0x007,
  kBatch = 0x00A,
  kModelName = 0x00D,
  kSegment = 0x040,
  kInput = 0x050,
  kInputName = 0x058,
  kInputShape = 0x05A,
  kOutput = 0x060,
  kOutputName = 0x066,
  kOutputShape = 0x069,
  kLayer = 0x111,
  kLayerName = 0x114,
  kLayerInputs = 0x13C,
  kLayerMergedNames = 0x141,
  kLayerType = 0x152,
  kLayerShape = 0x154,
  kLayerOutputIndex = 0x15B,
};

// A number, or bytes.
struct Record {
  uint16_t id = 0;
  uint32_t number = 0;
  Range bytes;

  std::string text() const;
  Ints dims() const;
};

// Takes the next record.
Record read_record(Cursor& cursor);
// The first of that id among those in `records`; an empty one if there is none.
Record find_record(const Range& records, RecordId id);

}  // namespace netloupe::om::pico
