#include "formats/aten/call.h"

#include <algorithm>
#include <utility>

#include "formats/aten/quantization.h"
#include "io/text.h"

namespace netloupe::aten {
namespace {

template <class Number>
TensorPtr scalar_tensor(ElementType type, Number number) {
  const std::string_view bytes(reinterpret_cast<const char*>(&number), sizeof number);
  return seal({.type = type, .bytes = Range::of_text(bytes)});
}

// Null if the setting is not one number.
TensorPtr as_scalar_tensor(const Datum& setting) {
  if (const auto* real = setting.get<double>()) return scalar_tensor(ElementType::kFloat64, *real);
  if (const auto* whole = setting.get<int64_t>()) return scalar_tensor(ElementType::kInt64, *whole);
  if (const auto* flag = setting.get<bool>()) return scalar_tensor(ElementType::kBool, *flag);
  return nullptr;
}

// Takes from the arguments what belongs in the port.
Port take_operand(GraphBuilder& graph, const PortSchema& schema, std::vector<Argument>& arguments) {
  const auto argument = std::ranges::find(arguments, schema.name, &Argument::name);
  if (argument == arguments.end()) return {schema.name};
  if (argument->values.empty()) {
    if (TensorPtr scalar = as_scalar_tensor(argument->setting)) {
      const Datum number = std::exchange(argument->setting, {});
      return {schema.name, {graph.add_constant(datum_text(number), std::move(scalar))}};
    }
  }
  return {schema.name, std::exchange(argument->values, {})};
}

}  // namespace

Datum list_setting(List items) {
  Ints numbers;
  for (const Datum& item : items) {
    if (!item.get<int64_t>()) return items;
    numbers.push_back(*item.get<int64_t>());
  }
  return numbers;
}

const Operator* find_operator(const OperatorTable& table, std::string_view name,
                              std::string_view overload) {
  if (const Operator* known = table.find(cat(name, ".", overload))) return known;
  // The table disregards underscores, so "add_" finds "add".
  if (const Operator* known = table.find(name)) return known;
  constexpr std::string_view kCopy = "_copy";
  return name.ends_with(kCopy) ? table.find(name.substr(0, name.size() - kCopy.size())) : nullptr;
}

std::vector<std::string> argument_names(const Operator& known, std::string_view overload) {
  std::vector<std::string> names;
  const Datum& orders = known.entry["arguments"];
  const Datum& order = orders[overload].is_null() ? orders["*"] : orders[overload];
  if (!order.is_null()) {
    for (const std::string_view name : words(order.as_text())) names.emplace_back(name);
    return names;
  }
  for (const PortSchema& input : known.inputs) names.push_back(input.name);
  for (const AttributeSchema& attribute : known.attributes) names.push_back(attribute.name);
  return names;
}

Node& add_call(GraphBuilder& graph, Node node, std::vector<Argument> arguments,
               const std::vector<ValueId>& outputs) {
  if (node.schema) {
    for (const PortSchema& input : node.schema->inputs) {
      node.inputs.push_back(take_operand(graph, input, arguments));
    }
  }
  for (Argument& argument : arguments) {
    if (!argument.setting.is_null()) {
      add(node.attributes, argument.name, std::move(argument.setting));
    }
    if (!argument.values.empty()) {
      node.inputs.push_back({std::move(argument.name), std::move(argument.values)});
    }
  }
  Node& added = graph.add_node(std::move(node), {}, outputs);
  attach_quantization(graph, added);
  return added;
}

}  // namespace netloupe::aten
