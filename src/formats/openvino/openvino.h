#pragma once

#include "formats/reader/format.h"

namespace netloupe::openvino {

extern const Format kFormat;

}  // namespace netloupe::openvino
