// One entry of an operator table.
#pragma once

#include <string>

#include "model/operator.h"

namespace netloupe {

// Without the spaces, ordinary or not, that hand-edited tables have around names.
std::string entry_name(const Datum& entry);

// Sets what the entry gives, and leaves the rest of `known` as it is.
void read_entry(const Datum& entry, Operator& known);

}  // namespace netloupe
