#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace netloupe::ncnn {

struct NamedOperand {
  std::string name;
  ValueId value = kNone;
};

// A layer's inputs as ports, in the order of its operator's. Named operands go to the ports of
// their names, and the others fill the remaining ports in order.
std::vector<Port> input_ports(const Operator* schema, const std::vector<ValueId>& unnamed,
                              std::vector<NamedOperand> named);

}  // namespace netloupe::ncnn
