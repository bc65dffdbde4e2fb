// The arena that a compiler such as Vela has planned for TensorFlow Lite Micro.
#pragma once

#include "model/builder.h"

namespace netloupe::lite {

// Sets the property "activation memory" from the metadata "OfflineMemoryAllocation", if there is
// any.
void read_memory_plan(ModelBuilder& model);

}  // namespace netloupe::lite
