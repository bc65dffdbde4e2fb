#include "formats/onnx/onnx.h"

namespace netloupe::onnx {

// The reader is not written yet.
const Format kFormat{.name = "onnx",
                     .recognize = [](const Range&) { return false; },
                     .operator_table = operator_table};

}  // namespace netloupe::onnx
