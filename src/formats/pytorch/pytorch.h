#pragma once

#include "formats/reader/format.h"

namespace netloupe::pytorch {

extern const Format kFormat;

}  // namespace netloupe::pytorch
