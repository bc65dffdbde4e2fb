#include "formats/ncnn/text_layers.h"

#include <span>
#include <utility>

#include "formats/reader/number_list.h"

namespace netloupe::ncnn {
namespace {

bool has_type(const AttributeSchema* schema, std::string_view prefix) {
  return schema && schema->type.starts_with(prefix);
}

bool is_list(const AttributeSchema* schema) { return schema && schema->type.ends_with("[]"); }

// Null if one of them is not a number.
Datum parse_numbers(std::span<const std::string_view> items, const AttributeSchema* schema) {
  const Datum numbers = parse_number_list(items);
  return !numbers.is_null() && has_type(schema, "float") ? numbers.as_floats() : numbers;
}

Words items_of(std::string_view text) {
  if (text.ends_with(',')) text.remove_suffix(1);
  return split(text, ",");
}

// A number, a list without a count, or a string.
Datum parse_value(std::string_view text, const AttributeSchema* schema) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
    return text.substr(1, text.size() - 2);
  }
  if (text.contains(',') || is_list(schema)) {
    Datum numbers = parse_numbers(items_of(text), schema);
    return numbers.is_null() ? Datum(text) : numbers;
  }
  const std::optional<int64_t> whole = parse_integer(text);
  if (whole && !has_type(schema, "float")) return *whole;
  if (const std::optional<double> real = parse_real(text)) return *real;
  return text;
}

// "3,10,20,30"
Datum parse_counted_list(std::string_view text, const AttributeSchema* schema) {
  const Words items = items_of(text);
  Datum numbers = parse_numbers(std::span(items).subspan(1), schema);
  if (parse_integer(items.front()) != std::ssize(items) - 1 || numbers.is_null()) {
    fail("the array ", in_quotes(text), " is not a count followed by that many numbers");
  }
  return numbers;
}

void parse_with_ids(const Words& parameters, Layer& layer) {
  for (const std::string_view word : parameters) {
    const size_t sign = word.find('=');
    const std::optional<int64_t> key = parse_integer(word.substr(0, sign));
    if (sign == std::string_view::npos || !key || !std::in_range<int32_t>(*key)) {
      fail("the parameter ", in_quotes(word), " is not of the form id=value");
    }
    const bool is_counted = *key <= kFirstArrayId;
    const int64_t id = is_counted ? kFirstArrayId - *key : *key;
    const AttributeSchema* schema = parameter_schema(layer.node, id);
    const std::string_view text = word.substr(sign + 1);
    set_parameter(layer, id,
                  is_counted ? parse_counted_list(text, schema) : parse_value(text, schema));
  }
}

// Before October 2017, parameters stood in the order that later gave them their ids.
void parse_by_position(std::span<const std::string_view> rest, Layer& layer) {
  // PriorBox put the counts of all its lists first, and its order didn't survive.
  const bool has_order_of_ids = layer.node.type != "PriorBox";
  for (int64_t id = 0; !rest.empty(); ++id) {
    const AttributeSchema* schema = has_order_of_ids ? parameter_schema(layer.node, id) : nullptr;
    const std::string_view word = rest.front();
    rest = rest.subspan(1);
    if (!schema) {
      kParameters.check(layer.node.attributes.size() + 1);
      add(layer.node.attributes, cat("parameter ", id), parse_value(word, nullptr));
    } else if (is_list(schema)) {
      const int64_t length = parse_integer(word).value_or(-1);
      if (length < 0 || length > std::ssize(rest)) {
        fail(in_quotes(word), " should be the length of a list, of which ", rest.size(),
             " words are left");
      }
      const auto count = static_cast<size_t>(length);
      set_parameter(layer, id, parse_numbers(rest.first(count), schema));
      rest = rest.subspan(count);
    } else {
      set_parameter(layer, id, parse_value(word, schema));
    }
  }
}

// The form without ids gave an input's sizes as c, h, w.
void swap_width_and_channels(Node& input) {
  if (input.attributes.size() == 3) std::swap(input.attributes[0].name, input.attributes[2].name);
}

Layer text_layer(const Line& line, const OperatorTable& operators) {
  Layer layer;
  layer.node.type = line.type;
  layer.node.name = line.name;
  layer.node.schema = operators.find(line.type);
  layer.inputs.assign(line.inputs.begin(), line.inputs.end());
  layer.outputs.assign(line.outputs.begin(), line.outputs.end());
  if (line.parameters.empty() || line.parameters.front().contains('=')) {
    parse_with_ids(line.parameters, layer);
  } else {
    parse_by_position(line.parameters, layer);
    if (line.type == "Input") swap_width_and_channels(layer.node);
  }
  return layer;
}

}  // namespace

std::vector<Layer> text_layers(const TextGraph& text, const OperatorTable& operators) {
  std::vector<Layer> layers;
  layers.reserve(text.lines.size());
  for (const Line& line : text.lines) {
    within([&] { layers.push_back(text_layer(line, operators)); }, "line ", line.number);
  }
  return layers;
}

}  // namespace netloupe::ncnn
