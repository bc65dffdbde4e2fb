#pragma once

#include "formats/reader/format.h"

namespace netloupe::ort {

extern const Format kFormat;

}  // namespace netloupe::ort
