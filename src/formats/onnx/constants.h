// Finds the constant that an operand comes from. Exporters often put nodes between a scale or a
// zero point and its user.
#pragma once

#include <optional>
#include <vector>

#include "model/model.h"

namespace netloupe::onnx {

// The operand's numbers are the tensor's, times the factor, converted to each type in turn. A
// tensor of one number may stand for many.
struct Constant {
  TensorPtr tensor;
  double factor = 1;
  std::vector<ElementType> casts;

  // Whether the casts leave any number of the tensor's type as it is.
  bool is_exact() const;
  // Nothing if they can't be read, or if a cast's result is not defined.
  std::optional<Floats> numbers(uint64_t most) const;
};

// A graph whose values don't know their producers and consumers yet.
class Wiring {
 public:
  explicit Wiring(const Graph& graph);

  // Null unless that node is of this type.
  const Node* producer(ValueId value, std::string_view type) const;
  const Node* first_consumer(ValueId value, std::string_view type) const;

  std::optional<Constant> constant(ValueId value) const;
  // The stored constant whose elements the value holds, or kNone. With `in_any_order`, nodes may
  // move or pick the elements.
  ValueId origin(ValueId value, bool in_any_order) const;

 private:
  const Graph& graph_;
  std::vector<const Node*> producers_;
  std::vector<const Node*> consumers_;
};

// kNone for an omitted one.
ValueId operand(const Node& node, size_t position);

}  // namespace netloupe::onnx
