// Columns in which the exceptions stand out: a fall back to float, or to the CPU.
#pragma once

#include "overlay/column.h"

namespace netloupe::overlay {

// "dtype": the element type of each node's first output. Between a dequantising and a quantising
// node, which a runtime fuses with it, that is the quantised type.
Column element_type_column(const Model& model);

// "device". It has no categories if the file names no devices.
Column device_column(const Model& model);

}  // namespace netloupe::overlay
