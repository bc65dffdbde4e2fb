#include "formats/tflite/tflite.h"

namespace netloupe::tflite {

// The reader is not written yet.
const Format kFormat{.name = "tflite",
                     .recognize = [](const Range&) { return false; },
                     .operator_table = operator_table};

}  // namespace netloupe::tflite
