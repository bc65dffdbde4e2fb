#pragma once

#include "formats/reader/format.h"

namespace netloupe::tflite {

extern const Format kFormat;

}  // namespace netloupe::tflite
