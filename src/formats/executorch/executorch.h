#pragma once

#include "formats/reader/format.h"

namespace netloupe::executorch {

extern const Format kFormat;

}  // namespace netloupe::executorch
