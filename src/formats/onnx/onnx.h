#pragma once

#include "formats/reader/format.h"

namespace netloupe::onnx {

extern const Format kFormat;

// metadata/onnx.json, built in.
std::string_view operator_table();

}  // namespace netloupe::onnx
