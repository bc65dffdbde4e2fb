#pragma once

#include "formats/reader/format.h"

namespace netloupe::ncnn {

extern const Format kFormat;

}  // namespace netloupe::ncnn
