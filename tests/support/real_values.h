#pragma once

#include <algorithm>

#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe::testing {

// All of a constant of the first graph, dequantised.
inline Floats real_values(const Model& model, const std::string& name) {
  const std::vector<Value>& values = model.graphs[0].values;
  const auto value = std::ranges::find(values, name, &Value::name);
  if (value == values.end()) fail("no value is called ", name);
  const TensorReader reader = TensorReader::dequantizing(*value);
  Floats numbers(static_cast<size_t>(reader.count()));
  reader.read_real(0, numbers);
  return numbers;
}

}  // namespace netloupe::testing
