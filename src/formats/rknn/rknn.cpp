#include "formats/rknn/rknn.h"

namespace netloupe::rknn {

// The reader is not written yet.
const Format kFormat{.name = "rknn",
                     .recognize = [](const Range&) { return false; },
                     .operator_table = operator_table};

}  // namespace netloupe::rknn
