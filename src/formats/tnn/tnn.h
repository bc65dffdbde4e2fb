#pragma once

#include "formats/reader/format.h"

namespace netloupe::tnn {

extern const Format kFormat;

}  // namespace netloupe::tnn
