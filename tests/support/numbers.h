// Weights for samples, and reading them back as a user would.
#pragma once

#include <string>
#include <vector>

#include "support/named.h"
#include "support/sample.h"
#include "tensor/reader.h"

namespace netloupe::testing {

// The float32 numbers first, first + 1 and so on.
inline std::string counting_floats(size_t count, float first = 0) {
  std::vector<float> numbers;
  for (size_t index = 0; index < count; ++index)
    numbers.push_back(first + static_cast<float>(index));
  return bytes_of(numbers);
}

// Dequantised, if it is quantised.
inline Floats real_numbers(const Model& model, const std::string& name) {
  const TensorReader reader = TensorReader::dequantizing(find_value(model, name));
  Floats numbers(reader.count());
  reader.read_real(0, numbers);
  return numbers;
}

}  // namespace netloupe::testing
