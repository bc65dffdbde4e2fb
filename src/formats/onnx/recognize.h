#pragma once

#include "io/range.h"

namespace netloupe::onnx {

// ONNX has no magic number, so this goes by the fields that lead up to the graph.
bool recognize(const Range& file);

}  // namespace netloupe::onnx
