// The settings of a layer or of a classical model, read as the operator table describes them. Each
// attribute there has a "field", which is a number or a path of numbers, and a "type".
#pragma once

#include "formats/coreml/schema.h"
#include "formats/coreml/scope.h"

namespace netloupe::coreml {

// Adds the attributes of the node's schema. Protobuf leaves out what is zero or empty, so an
// absent field has the table's default, or else is zero.
void read_settings(const Context& context, const Message& message, Node& node);

// Follows a "field" of the table.
Field field_at(const Message& message, const Datum& path);

// The elements of a repeated field of floats or doubles.
Range packed_reals(const Message& message, uint32_t number, ElementType type);

// The type of a layer, of a model or of an activation is the field that is set among many. Their
// numbers overlap, so an entry's "number" is the field's plus 10000 times its family's.
enum class Family : uint8_t { kLayer, kModel, kActivation };
const Operator* entry_for(const Context& context, Family family, const Field& field);

}  // namespace netloupe::coreml
