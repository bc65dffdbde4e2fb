// What one <layer> and its ports say, apart from how they are wired.
#pragma once

#include "formats/openvino/xml.h"
#include "registry/operator_table.h"

namespace netloupe::openvino {

// Without ports, weights and bodies.
Node read_node(Element layer, const OperatorTable& operators, ModelBuilder& model);

// The value at a port of the layer.
Value read_port(Element port, Element layer, Budget& budget);

// A Parameter says more than its port can: an unknown rank, and the range of a size.
void describe_parameter(Element layer, Value& value);

}  // namespace netloupe::openvino
