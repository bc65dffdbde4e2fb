// An ML Program: typed operations, whose settings are constants like their weights.
#pragma once

#include "formats/coreml/features.h"
#include "formats/coreml/scope.h"

namespace netloupe::coreml {

// Reads the function that the interface names. The scope has its inputs, and gains its outputs.
void read_program(Context& context, const Message& program, const Interface& interface,
                  Scope& scope);

}  // namespace netloupe::coreml
