// RKNN3, for the RK1820 and RK1828. Only its header, inputs and outputs are understood.
#pragma once

#include "formats/reader/format.h"

namespace netloupe::rknn {

void read_rknn3(const Range& file, ModelBuilder& model);

}  // namespace netloupe::rknn
