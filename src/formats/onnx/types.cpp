#include "formats/onnx/types.h"

#include <utility>

#include "formats/onnx/schema.h"
#include "io/error.h"

namespace netloupe::onnx {
namespace {

using proto::Field;
using proto::Message;

Dim read_dim(const Message& message) {
  Dim dim;
  for (const Field& field : message.fields()) {
    if (field.number() == shape_proto::kDimValue && field.integer() >= 0)
      dim.size = field.integer();
    if (field.number() == shape_proto::kDimParam) dim.symbol = field.text();
  }
  // Exporters write "?" for any unknown size, so two of them need not be equal.
  if (dim.is_number() || dim.symbol == "?") dim.symbol.clear();
  return dim;
}

Shape read_shape(const Message& message) {
  constexpr size_t kUsualRank = 4;
  Shape shape;
  shape.reserve(kUsualRank);
  for (const Field& dim : message.each(shape_proto::kDim)) {
    limits::kRank.check(shape.size() + 1);
    shape.push_back(read_dim(dim));
  }
  return shape;
}

std::string element_label(int64_t number, ModelBuilder& model) {
  const ElementType type = read_element_type(number, model);
  return type == ElementType::kUnknown && number != 0 ? cat("type ", number)
                                                      : std::string(type_name(type));
}

void read_tensor_type(const Message& tensor, Value& value, ModelBuilder& model) {
  for (const Field& field : tensor.fields()) {
    if (field.number() == type_proto::kShape) value.shape = read_shape(field);
    if (field.number() == type_proto::kElement && field.integer() != 0) {
      value.type = read_element_type(field.integer(), model);
      if (value.type == ElementType::kUnknown) value.type_label = cat("type ", field.integer());
    }
  }
}

void read_type(const Message& type, Value& value, ModelBuilder& model, uint32_t depth) {
  limits::kNesting.check(depth);
  for (const Field& field : type.fields()) {
    switch (field.number()) {
      case type_proto::kTensor: read_tensor_type(field, value, model); break;
      case type_proto::kSparseTensor:
        read_tensor_type(field, value, model);
        value.type_label =
            cat("sparse<", element_label(field[type_proto::kElement].integer(), model), ">");
        break;
      case type_proto::kSequence:
      case type_proto::kOptional:
        value.type_label = cat(field.number() == type_proto::kSequence ? "sequence<" : "optional<",
                               type_text(field[type_proto::kElement], model, depth + 1), ">");
        break;
      case type_proto::kMap:
        value.type_label =
            cat("map<", element_label(field[type_proto::kMapKey].integer(), model), ", ",
                type_text(field[type_proto::kMapValue], model, depth + 1), ">");
        break;
      case type_proto::kOpaque:
        value.type_label = cat("opaque<", field[type_proto::kOpaqueDomain].text(), ", ",
                               field[type_proto::kOpaqueName].text(), ">");
        break;
      case type_proto::kDenotation:
        if (field.size() > 0 && value.properties.empty()) {
          add(value.properties, "denotation", field.text());
        }
        break;
      default: break;
    }
  }
}

}  // namespace

ElementType read_element_type(int64_t number, ModelBuilder& model) {
  const ElementType type = type_from_onnx_number(number);
  if (type == ElementType::kUnknown && number != 0) {
    model.warn(cat("Element type ", number, " is not known to netloupe."));
  }
  return type;
}

std::string type_text(const Message& type, ModelBuilder& model, uint32_t depth) {
  Value value;
  read_type(type, value, model, depth);
  return nested_type_text(value);
}

std::string nested_type_text(const Value& value) {
  std::string text(value.type_text().empty() ? "unknown" : value.type_text());
  if (value.shape && !value.shape->empty()) text += cat("[", shape_text(*value.shape), "]");
  return text;
}

void read_value_info(const Message& info, Value& value, ModelBuilder& model) {
  // A value can be described up to three times: as an input, as an output, and on its own.
  const bool has_notes = !value.properties.empty();
  for (const Field& field : info.fields()) {
    if (field.number() == value_info_proto::kType && !value.constant) {
      read_type(field, value, model, 0);
    }
    if (has_notes || field.size() == 0) continue;
    if (field.number() == value_info_proto::kDocString) {
      read_description(field, value.properties, model);
    }
    if (field.number() == value_info_proto::kMetadata) read_entry(field, value.properties, model);
  }
  if (value.shape) model.budget().spend(sizeof(Dim) * value.shape->size());
}

void read_description(const Field& text, Attributes& attributes, ModelBuilder& model) {
  model.budget().spend(sizeof(Attribute));
  if (text.size() > 0) add(attributes, "description", text.text());
}

void read_entry(const Message& entry, Attributes& attributes, ModelBuilder& model) {
  model.budget().spend(sizeof(Attribute) + entry.size());
  add(attributes, entry[entry_proto::kKey].text(), entry[entry_proto::kValue].text());
}

}  // namespace netloupe::onnx
