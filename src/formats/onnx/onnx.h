#pragma once

#include "formats/reader/format.h"

namespace netloupe::onnx {

extern const Format kFormat;

std::string documentation(const Node& node);

}  // namespace netloupe::onnx
