#pragma once

#include "formats/reader/format.h"

namespace netloupe::circle {

extern const Format kFormat;

// metadata/circle.json, built in.
std::string_view operator_table();

}  // namespace netloupe::circle
