#pragma once

#include "formats/reader/format.h"

namespace netloupe::coreml {

extern const Format kFormat;

}  // namespace netloupe::coreml
