#pragma once

#include "formats/reader/format.h"

namespace netloupe::circle {

extern const Format kFormat;

}  // namespace netloupe::circle
