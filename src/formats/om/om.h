#pragma once

#include "formats/reader/format.h"

namespace netloupe::om {

extern const Format kFormat;

}  // namespace netloupe::om
