#pragma once

#include "formats/reader/format.h"

namespace netloupe::safetensors {

extern const Format kFormat;

}  // namespace netloupe::safetensors
