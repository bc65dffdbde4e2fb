// The value of an AttributeProto.
#pragma once

#include <cstdint>

#include "formats/onnx/tensors.h"

namespace netloupe::onnx {

struct StoredAttribute {
  Attribute attribute;
  // In a function: it has no value of its own, and reads "@" and the name of the caller's.
  bool is_reference = false;
  // The field that holds its GraphProtos, which are left to the caller; 0 if it has none.
  uint32_t graph_field = 0;
};

StoredAttribute read_attribute(const proto::Message& message, TensorFinder& tensors,
                               ModelBuilder& model);

// The tensor that a Constant node's attribute stands for; null if there is none.
TensorPtr constant_tensor(const Attribute& attribute);

// As a constant, a tensor in an attribute can be viewed, saved and checked like any other.
void add_attribute_constants(Node& node, GraphBuilder& graph);

}  // namespace netloupe::onnx
