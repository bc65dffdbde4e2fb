#pragma once

#include "formats/reader/format.h"

namespace netloupe::tflite {

extern const Format kFormat;

// metadata/tflite.json, built in.
std::string_view operator_table();

}  // namespace netloupe::tflite
