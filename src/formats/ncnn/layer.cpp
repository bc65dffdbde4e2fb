#include "formats/ncnn/layer.h"

#include <algorithm>
#include <utility>

namespace netloupe::ncnn {
namespace {

// Every layer may have these two.
constexpr int64_t kShapeHintsId = 30;
constexpr int64_t kFeatureMaskId = 31;

}  // namespace

const AttributeSchema* parameter_schema(const Node& node, int64_t id) {
  if (!node.schema) return nullptr;
  for (const AttributeSchema& schema : node.schema->attributes) {
    if (schema.entry["id"].as_int() == id) return &schema;
  }
  return nullptr;
}

void set_parameter(Layer& layer, int64_t id, Datum value) {
  Attributes& attributes = layer.node.attributes;
  kParameters.check(attributes.size() + 1);
  if (const AttributeSchema* schema = parameter_schema(layer.node, id)) {
    if (schema->type != "string" && (value.is_null() || value.get<std::string>())) {
      fail("the parameter ", in_quotes(schema->name), " holds something other than numbers");
    }
    set(attributes, schema->name, std::move(value));
  } else if (id == kShapeHintsId) {
    layer.shape_hints = value.as_ints();
    const auto is_possible = [](int64_t size) { return std::in_range<int32_t>(size); };
    if (!std::ranges::all_of(layer.shape_hints, is_possible)) layer.shape_hints.clear();
  } else {
    set(attributes, id == kFeatureMaskId ? "featmask" : cat("parameter ", id), std::move(value));
  }
}

void add_implied_parameters(Node& node) {
  if (!node.schema) return;
  for (const AttributeSchema& schema : node.schema->attributes) {
    const std::string_view source = schema.entry["default_from"].as_text();
    if (source.empty() && schema.enum_names.is_null()) continue;
    Datum implied = source.empty() ? schema.default_value : node.attribute(source);
    const auto given = std::ranges::find(node.attributes, schema.name, &Attribute::name);
    if (given == node.attributes.end()) {
      add(node.attributes, schema.name, std::move(implied), Role::kDefault);
    } else if (same_value(given->value, implied)) {
      given->role = Role::kDefault;
    }
  }
}

int64_t integer(const Node& node, std::string_view name) {
  const int64_t number = node.attribute(name).as_int().value_or(0);
  return std::in_range<int32_t>(number) ? number : 0;
}

}  // namespace netloupe::ncnn
