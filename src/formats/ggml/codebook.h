#pragma once

#include <cstddef>

namespace netloupe::ggml {

// The magnitude, an odd number from 1 to 15, at a place (0 to 3) of one of IQ3_S's 512 entries.
int iq3_s_magnitude(int entry, size_t place);

}  // namespace netloupe::ggml
