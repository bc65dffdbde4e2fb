#pragma once

#include "formats/reader/format.h"

namespace netloupe::mnn {

extern const Format kFormat;

// metadata/mnn.json, built in.
std::string_view operator_table();

}  // namespace netloupe::mnn
