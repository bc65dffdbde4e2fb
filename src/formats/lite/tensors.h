#pragma once

#include <cstdint>

#include "formats/lite/lite.h"

namespace netloupe::lite {

// Adds a value for each tensor, so that their indexes agree.
void read_tensors(const File& file, const schema::SubGraph& subgraph, GraphBuilder& graph);

// Points `data` at a buffer, inside the flatbuffer or after it.
void locate_buffer(const File& file, uint32_t index, Tensor& data);

}  // namespace netloupe::lite
