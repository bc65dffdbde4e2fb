// A tensor of toolkit 2, in the terms that its three encodings share.
#pragma once

#include <optional>
#include <string>

#include "model/model.h"

namespace netloupe::rknn {

enum class Layout : int8_t { kPlain = 0, kNhwc = 1, kNchw = 2, kNc1hwc2 = 64, kBlocked = 65 };

enum class Purpose : int8_t {
  kActivation = 3,
  kWeight = 4,
  kConstant = 5,
  kLookUpTable = 6,
  kCompilerConstant = 8,
};

struct StoredTensor {
  std::string name;
  ElementType type = ElementType::kUnknown;
  std::string type_label;  // For a type that is stored, but not known.
  Layout layout = Layout::kPlain;
  Purpose purpose = Purpose::kActivation;
  Ints shape;
  Ints stored_shape;
  Floats scale;
  Floats zero_point;
  Floats calibrated_range;
  bool compressed = false;
  std::optional<Range> bytes;  // Nothing where their place isn't known.

  bool is_constant() const {
    return purpose == Purpose::kWeight || purpose == Purpose::kConstant ||
           purpose == Purpose::kLookUpTable || purpose == Purpose::kCompilerConstant;
  }
};

}  // namespace netloupe::rknn
