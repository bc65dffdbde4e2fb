// Tells an operator's own attributes from the dozens that the compiler leaves on it.
#pragma once

#include <string_view>
#include <vector>

#include "formats/om/attributes.h"

namespace netloupe::om {

class AttributeSorter {
 public:
  AttributeSorter();

  // All that can be shown, the compiler's marked as details. Nested graphs are left out.
  Attributes sort(const AttributeMap& map, const Operator* schema);

 private:
  bool is_compilers(const std::string& name);

  std::vector<std::string_view> patterns_;
  NameIndex verdicts_;
};

// The GraphDefs that an attribute holds.
std::vector<proto::Message> nested_graphs(const AttributeMap::Entry& entry);

}  // namespace netloupe::om
