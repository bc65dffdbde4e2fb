// HiSilicon's PICO container: machine code, records about it, and perhaps the network it came from.
#pragma once

#include "formats/reader/format.h"

namespace netloupe::om::pico {

void read(const Input& input, ModelBuilder& model);

}  // namespace netloupe::om::pico
