#include "formats/circle/circle.h"

namespace netloupe::circle {

// The reader is not written yet.
const Format kFormat{.name = "circle",
                     .recognize = [](const Range&) { return false; },
                     .operator_table = operator_table};

}  // namespace netloupe::circle
