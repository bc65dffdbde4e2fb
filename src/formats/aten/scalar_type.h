// PyTorch's element types.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/element_type.h"

namespace netloupe::aten {

struct ScalarType {
  std::string_view dtype;    // Its name in the module `torch`: "float32".
  std::string_view storage;  // The class of its storages, if it has one: "FloatStorage".
  int8_t number;             // In c10's enum, which ExecuTorch stores.
  int8_t export_number;      // In an export archive; 0 if it has none.
  ElementType type;          // Packed types, such as quint4x2, are the bytes that hold them.
};

// Each gives an entry without a name, and of unknown type, if there is no such type.
const ScalarType& scalar_type_numbered(int64_t number);
const ScalarType& scalar_type_exported_as(int64_t export_number);
// By the name of the dtype or of the storage class.
const ScalarType& scalar_type_named(std::string_view name);

}  // namespace netloupe::aten
