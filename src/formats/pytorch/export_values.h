// How the JSON of an exported program spells choices, sizes and tensor types.
#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace netloupe::pytorch {

// A union is an object with one key: {"as_int": 3}.
struct Choice {
  std::string_view kind;
  const Datum& content;
};
Choice choice_in(const Datum& object);

// From a list of sizes, each a number or a SymPy expression.
Shape exported_shape(const Datum& sizes);
// Gives the value the type and shape in a TensorMeta.
void describe_exported_tensor(const Datum& meta, Value& value);

// "Mul(Integer(2), Symbol('s0', positive=True))" is "2*s0".
std::string formula_text(std::string_view sympy);

}  // namespace netloupe::pytorch
