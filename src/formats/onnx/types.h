// What ONNX says about a value: its type, its shape and the author's notes.
#pragma once

#include <string>

#include "formats/proto/message.h"
#include "model/builder.h"

namespace netloupe::onnx {

// Warns of a number that we don't know.
ElementType read_element_type(int64_t number, ModelBuilder& model);

// A TypeProto for people: "sequence<map<int64, float32>>".
std::string type_text(const proto::Message& type, ModelBuilder& model, uint32_t depth = 0);
// The type and the shape of a value, as they stand inside such a text: "float32[1×3]".
std::string nested_type_text(const Value& value);

// A constant keeps its tensor's type and shape.
void read_value_info(const proto::Message& info, Value& value, ModelBuilder& model);

// Appends a doc string, unless it is empty.
void read_description(const proto::Field& text, Attributes& attributes, ModelBuilder& model);

// Appends a pair of strings.
void read_entry(const proto::Message& entry, Attributes& attributes, ModelBuilder& model);

}  // namespace netloupe::onnx
