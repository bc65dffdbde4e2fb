// A user's list of the operators that a runtime supports.
// docs/deployment.md describes the list.
#pragma once

#include <string_view>
#include <vector>

#include "model/builder.h"

namespace netloupe::deploy {

class Target {
 public:
  // Fails, naming the line, on a misspelt element type; also if it lists no operator.
  static Target parse(std::string_view text);

  size_t operator_count() const { return types_.size(); }
  // The element types in which the node's operator is supported, or empty for any. Null if the
  // list lacks it.
  const std::vector<ElementType>* types_for(const Node& node) const;

 private:
  void add(std::string_view name, const std::vector<ElementType>& types);

  NameIndex by_name_;
  std::vector<std::vector<ElementType>> types_;
};

}  // namespace netloupe::deploy
