#include "formats/mnn/ops.h"

#include <utility>

#include "formats/flat/attributes.h"

namespace netloupe::mnn {
namespace {

using schema::OpParameter;
using schema::OpType;

// Numbers were reused, and the table tells which meaning an old file has.
const Operator* operator_of(const Context& context, const schema::Op& op) {
  if (has_retired_table(op)) {
    return context.operators.find(op.type() == OpType::Stft ? "DequantizeLinear"
                                                            : "QuantizeLinear");
  }
  const schema::BatchNorm* norm = op.main_as_BatchNorm();
  if (op.type() == OpType::InstanceNorm && norm && flat::Scalars(norm->meanData()).size() > 0) {
    return context.operators.find("BatchNorm");
  }
  return context.operators.find(static_cast<int64_t>(op.type()));
}

// An Attribute or a ListValue has a field per type, of which one is set.
Datum set_field(const Datum& record) {
  for (const Attribute& field : record.fields()) {
    if (field.role == Role::kDefault || field.name == "key") continue;
    if (field.name == "list") return set_field(field.value);
    if (field.name == "func") return keyed_attributes(field.value["attr"]);
    // Writers may store empty strings and vectors for the fields that they don't use.
    const std::string text = datum_text(field.value, 8);
    if (!text.empty() && text != "[]") return field.value;
  }
  return record["key"].is_null() ? Datum(Ints()) : Datum(0);
}

Attributes attributes_of(const Context& context, const schema::Op& op,
                         const flat::TableType& type) {
  Attributes attributes;
  for (Attribute& field :
       flat::attributes_of(context.image, op.main(), type, context.model, is_weight_field)) {
    if (field.name == "common") {
      attributes.insert(attributes.end(), field.value.fields().begin(), field.value.fields().end());
    } else if (field.name == "attr") {
      for (Attribute& keyed : keyed_attributes(field.value)) attributes.push_back(std::move(keyed));
    } else {
      const bool is_storage = field.name == "external" || field.name == "quanParameter" ||
                              field.name == "sparseParameter";
      if (is_storage) field.role = Role::kDetail;
      attributes.push_back(std::move(field));
    }
  }
  return attributes;
}

// "GREATER_EQUAL" becomes "GreaterEqual". A name that isn't all capitals stays as it is.
std::string camel_case(std::string_view name) {
  if (name.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos) {
    return std::string(name);
  }
  std::string result;
  for (const std::string_view word : split(name, "_")) {
    if (!word.empty()) result += cat(word.substr(0, 1), lowercase(word.substr(1)));
  }
  return result;
}

// An entry's "label" names the attribute that holds the inner operation, and may respell its
// values.
std::string label_of(const Node& node) {
  if (node.type == "ReLU" && node.attribute("slope").as_float().value_or(0) != 0)
    return "LeakyReLU";
  if (node.type == "ReLU6" && (node.attribute("minValue").as_float().value_or(0) != 0 ||
                               node.attribute("maxValue").as_float().value_or(6) != 6)) {
    return "Clip";
  }
  if (node.type == "While" && !node.attribute("commands").is_null()) return "Loop";
  if (!node.schema) return "";
  const Datum& label = node.schema->entry["label"];
  const std::string_view inner = node.attribute(label["from"].as_text()).as_text();
  if (inner.empty()) return "";
  const std::string_view respelled = label[inner].as_text();
  if (node.category() == "Custom") return std::string(inner);
  return cat(label["prefix"].as_text(), respelled.empty() ? camel_case(inner) : respelled);
}

void find_activations(Node& node) {
  const Datum& fused = node.attribute("activationType");
  if (node.attribute("relu6").as_int() == 1 || fused.as_text() == "kTfLiteActRelu6") {
    node.activations.emplace_back("ReLU6");
  } else if (node.attribute("relu").as_int() == 1 || fused.as_int() == 1 ||
             fused.as_text() == "kTfLiteActRelu") {
    node.activations.emplace_back("ReLU");
  } else if (fused.as_text().starts_with("kTfLiteAct") && !fused.as_text().ends_with("None")) {
    node.activations.emplace_back(fused.as_text().substr(std::string_view("kTfLiteAct").size()));
  }
}

}  // namespace

Node node_of(const Context& context, const schema::Op& op) {
  Node node;
  node.name = flat::text(op.name());
  node.schema = operator_of(context, op);
  node.type = node.schema ? node.schema->name : cat("Op ", static_cast<int32_t>(op.type()));
  if (!node.schema) context.model.warn_unknown_operator(node.type);

  // One table serves many ops, so it goes by its own tag.
  const flat::Schema reflected = context.image.schema();
  static const reflection::Enum& tables = reflected.enumeration("OpParameter");
  const auto tag = static_cast<int64_t>(op.main_type());
  const flat::TableType* type = has_retired_table(op) ? nullptr : reflected.member(tables, tag);
  if (type) {
    node.attributes = attributes_of(context, op, *type);
  } else if (tag != 0) {
    context.model.warn(cat("The parameters of ", in_quotes(node.type), " are in table ", tag,
                           ", whose layout is not known."));
  }
  if (op.type() == OpType::Shape) {
    add(node.attributes, "defaultDimentionFormat",
        schema::EnumNameMNN_DATA_FORMAT(op.defaultDimentionFormat()), Role::kDetail);
  }
  node.label = label_of(node);
  find_activations(node);
  return node;
}

bool has_retired_table(const schema::Op& op) {
  return (op.type() == OpType::DynamicQuant && op.main_type() == OpParameter::GroupNorm) ||
         (op.type() == OpType::Stft && op.main_type() == OpParameter::FmhaV2Param);
}

Attributes keyed_attributes(const Datum& list) {
  Attributes attributes;
  for (const Datum& item : list.items()) add(attributes, item["key"].as_text(), set_field(item));
  return attributes;
}

}  // namespace netloupe::mnn
