#include "model/model.h"

namespace netloupe {
namespace {

std::vector<ValueId> by_position(const std::vector<Port>& ports) {
  std::vector<ValueId> values;
  values.reserve(ports.size());
  for (const Port& port : ports) {
    if (port.implicit) continue;
    if (port.values.empty()) values.push_back(kNone);
    for (const ValueId value : port.values) values.push_back(value);
  }
  return values;
}

}  // namespace

// Out of line, because every reader would otherwise carry its own copy of these.
Value::Value() = default;
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Node::Node() = default;
Node::Node(const Node& other) = default;
Node::Node(Node&& other) noexcept = default;
Node& Node::operator=(const Node& other) = default;
Node& Node::operator=(Node&& other) noexcept = default;
Node::~Node() = default;

std::string_view Value::type_text() const {
  if (!type_label.empty() || type == ElementType::kUnknown) return type_label;
  return type_name(type);
}

std::string_view Node::category() const {
  return schema ? std::string_view(schema->category) : std::string_view();
}

const Datum& Node::attribute(std::string_view attribute_name) const {
  const Datum& stored = find(attributes, attribute_name);
  if (!stored.is_null() || !schema) return stored;
  const AttributeSchema* known = schema->attribute(attribute_name);
  return known ? known->default_value : stored;
}

std::vector<ValueId> Node::operands() const { return by_position(inputs); }

std::vector<ValueId> Node::results() const { return by_position(outputs); }

}  // namespace netloupe
