#include "model/operator.h"

#include <utility>

#include "io/text.h"

namespace netloupe {

std::string_view AttributeSchema::enum_name(int64_t number) const {
  const std::span<const Datum> names = enum_names.items();
  if (number >= 0 && std::cmp_less(number, names.size())) {
    return names[static_cast<size_t>(number)].as_text();
  }
  return enum_names[cat(number)].as_text();
}

const AttributeSchema* Operator::attribute(std::string_view attribute_name) const {
  for (const AttributeSchema& schema : attributes) {
    if (schema.name == attribute_name) return &schema;
  }
  return nullptr;
}

}  // namespace netloupe
