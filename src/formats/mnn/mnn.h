#pragma once

#include "formats/reader/format.h"

namespace netloupe::mnn {

extern const Format kFormat;

}  // namespace netloupe::mnn
