#pragma once

#include "formats/reader/format.h"

namespace netloupe::rknn {

extern const Format kFormat;

// metadata/rknn.json, built in.
std::string_view operator_table();

}  // namespace netloupe::rknn
