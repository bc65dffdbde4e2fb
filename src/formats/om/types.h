// The numbers by which OM files name element types and layouts.
#pragma once

#include <cstdint>
#include <string>

#include "formats/om/container.h"

namespace netloupe::om {

// Descriptors and attributes number the types differently. Both give a name that type_named()
// knows if we can decode it, "type 57" for an unknown number, and nothing for "undefined".
std::string descriptor_type_name(int64_t number, Family family);
std::string attribute_type_name(int64_t number, Family family);

// Empty if unknown.
std::string_view layout_name(int64_t number, Family family);

}  // namespace netloupe::om
