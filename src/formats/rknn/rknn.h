#pragma once

#include "formats/reader/format.h"

namespace netloupe::rknn {

extern const Format kFormat;

}  // namespace netloupe::rknn
