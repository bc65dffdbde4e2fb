#include "formats/tnn/tnn.h"

namespace netloupe::tnn {

// The reader is not written yet.
const Format kFormat{.name = "tnn",
                     .recognize = [](const Range&) { return false; },
                     .operator_table = operator_table};

}  // namespace netloupe::tnn
