#pragma once

#include "formats/reader/format.h"

namespace netloupe::tnn {

extern const Format kFormat;

// metadata/tnn.json, built in.
std::string_view operator_table();

}  // namespace netloupe::tnn
