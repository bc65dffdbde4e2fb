#pragma once

#include "formats/reader/format.h"

namespace netloupe::gguf {

extern const Format kFormat;

}  // namespace netloupe::gguf
