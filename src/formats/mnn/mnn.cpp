#include "formats/mnn/mnn.h"

namespace netloupe::mnn {

// The reader is not written yet.
const Format kFormat{.name = "mnn",
                     .recognize = [](const Range&) { return false; },
                     .operator_table = operator_table};

}  // namespace netloupe::mnn
