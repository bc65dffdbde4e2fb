#include "formats/openvino/layers.h"

#include <algorithm>
#include <utility>

namespace netloupe::openvino {
namespace {

// "opset8" picks the entry since 8. Layers from before IR 10 have no version, and entries of
// their own where they differ. An extension's operator may have any name.
const Operator* find_schema(Node& node, std::string_view version, const OperatorTable& operators) {
  if (version.empty()) return operators.find(node.type, "legacy");
  if (version.starts_with("opset")) {
    return operators.find(node.type, "", parse_integer(version.substr(5)).value_or(INT64_MAX));
  }
  node.domain = version;
  const Operator* schema = operators.find(node.type, version);
  return schema && schema->domain == version ? schema : nullptr;
}

// Early files call the element <pooling_data>, <fc_data> and so on.
Element settings_of(Element layer) {
  return layer.find_child(
      [](Element child) { return std::string_view(child.name()).ends_with("data"); });
}

void read_settings(Element layer, Node& node, Budget& budget) {
  for (const pugi::xml_attribute setting : settings_of(layer).attributes()) {
    const std::string_view value = setting.value();
    budget.spend(sizeof(Attribute));
    const AttributeSchema* schema = node.schema ? node.schema->attribute(setting.name()) : nullptr;
    const bool is_text = schema && schema->type == "string";
    add(node.attributes, setting.name(), is_text ? Datum(value) : parse_setting(value));
  }
}

void read_runtime_info(Element layer, Node& node, Budget& budget) {
  for (const Element entry : layer.child("rt_info").children()) {
    budget.spend(sizeof(Attribute));
    const std::string_view name = text(entry, "name");
    if (name != "fused_names") {
      add(node.attributes, name, entry.attribute("value") ? Datum(text(entry, "value")) : true,
          Role::kDetail);
      continue;
    }
    node.source_layers = split_names(text(entry, "value"));
    for (std::string& source : node.source_layers) source = std::string(trim(source));
    if (node.source_layers == std::vector{node.name}) node.source_layers.clear();
  }
}

// "[N,C,H,W]" as "NCHW"; empty if an axis has a longer name, or none.
std::string layout_of(Element port, size_t rank) {
  const Element entry = port.child("rt_info").find_child_by_attribute("name", "layout");
  std::string layout(text(entry, "layout"));
  std::erase_if(layout, [](char letter) { return letter < 'A' || letter > 'Z'; });
  return layout.size() == rank && text(entry, "layout").size() == 2 * rank + 1 ? layout : "";
}

// Applications use the tensor's names. Without any, it takes its layer's.
void name_value(Value& value, Element port, Element layer) {
  const std::string_view layer_name = text(layer, "name");
  const std::vector<std::string> names = split_names(text(port, "names"));
  const bool is_constant = text(layer, "type") == "Const";
  const bool has_siblings = port.next_sibling("port") || port.previous_sibling("port");
  if (is_constant || std::ranges::find(names, layer_name) != names.end()) {
    value.name = layer_name;
  } else if (!names.empty()) {
    value.name = names.front();
  } else {
    value.name = has_siblings ? cat(layer_name, ":", text(port, "id")) : layer_name;
  }
  if (!names.empty() && names != std::vector{value.name})
    add(value.properties, "tensor names", names);
}

}  // namespace

Node read_node(Element layer, const OperatorTable& operators, ModelBuilder& model) {
  Node node;
  node.name = text(layer, "name");
  node.type = text(layer, "type");
  const std::string_view version = text(layer, "version");
  node.schema = find_schema(node, version, operators);
  if (!node.schema) model.warn_unknown_operator(node.type);
  read_settings(layer, node, model.budget());
  if (version.starts_with("opset")) add(node.attributes, "opset", version, Role::kDetail);
  read_runtime_info(layer, node, model.budget());
  return node;
}

Value read_port(Element port, Element layer, Budget& budget) {
  // They are searched and copied again for each port.
  for (const pugi::xml_attribute each : layer.attributes()) {
    budget.spend(sizeof each + std::string_view(each.value()).size());
  }
  Value value;
  name_value(value, port, layer);
  const std::string_view type = text(port.attribute("precision") ? port : layer, "precision");
  value.type = element_type(type);
  const bool is_stated = !type.empty() && type != "UNSPECIFIED" && lowercase(type) != "dynamic";
  if (value.type == ElementType::kUnknown && is_stated) value.type_label = lowercase(type);
  value.shape = port_shape(port);
  value.layout = layout_of(port, value.shape->size());
  return value;
}

void describe_parameter(Element layer, Value& value) {
  const Element data = layer.child("data");
  const ElementType type = element_type(text(data, "element_type"));
  if (type != ElementType::kUnknown) value.type = type;
  if (!data.attribute("shape")) return;
  const std::string_view shape = text(data, "shape");
  value.shape = parse_shape(shape);
  if (value.shape && shape.contains("..")) add(value.properties, "bounds", shape);
}

}  // namespace netloupe::openvino
