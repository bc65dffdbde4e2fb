#pragma once

#include "formats/reader/format.h"

namespace netloupe::om {

extern const Format kFormat;

// metadata/om.json, built in.
std::string_view operator_table();

}  // namespace netloupe::om
