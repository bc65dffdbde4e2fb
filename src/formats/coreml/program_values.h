// The types and constants of an ML Program.
#pragma once

#include "formats/coreml/schema.h"
#include "formats/coreml/scope.h"

namespace netloupe::coreml {

// From a NamedValueType.
Value declared_value(const Message& message);

struct Constant {
  TensorPtr tensor;  // Null for a list or a tuple.
  Datum setting;     // The same as numbers or text, unless it is a large tensor.
};

// From a Value.
Constant read_constant(Context& context, const Message& message);

}  // namespace netloupe::coreml
