#pragma once

#include "formats/lite/lite.h"

namespace netloupe::lite {

// Scales, zero points and calibration ranges.
void read_quantization(const File& file, const schema::QuantizationParameters& stored,
                       const Ints& dims, Value& value);

// The schemes that take their place, such as blocks whose scales are another tensor of the graph.
void read_quantization_details(const File& file, const schema::QuantizationParameters& stored,
                               GraphBuilder& graph, ValueId id);

}  // namespace netloupe::lite
