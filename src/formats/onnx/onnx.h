#pragma once

#include "formats/reader/format.h"

namespace netloupe::onnx {

extern const Format kFormat;

}  // namespace netloupe::onnx
