#include "formats/om/om.h"

namespace netloupe::om {

// The reader is not written yet.
const Format kFormat{.name = "om",
                     .recognize = [](const Range&) { return false; },
                     .operator_table = operator_table};

}  // namespace netloupe::om
