#include "formats/onnx/constants.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "tensor/reader.h"

namespace netloupe::onnx {
namespace {

constexpr size_t kLongestChain = 8;
constexpr std::array<std::string_view, 7> kRearrangers{"Flatten", "Gather",    "Reshape",  "Slice",
                                                       "Squeeze", "Transpose", "Unsqueeze"};

ElementType cast_type(const Node& cast) {
  const Datum& type = cast.attribute("to");
  return type.as_int() ? type_from_onnx_number(*type.as_int()) : type_named(type.as_text());
}

bool holds_all_of(ElementType wide, ElementType narrow) {
  if (wide == narrow) return true;
  if (bit_width(wide) <= bit_width(narrow)) return false;
  if (is_float(wide)) return bit_width(wide) >= 32;
  return is_integer(narrow) && (is_signed_integer(wide) || !is_signed_integer(narrow));
}

// To the nearest number that has so many bits of mantissa and no lower exponent.
double with_precision(double number, int bits, int lowest_exponent) {
  if (number == 0 || !std::isfinite(number)) return number;
  const int last_bit = std::max(std::ilogb(number), lowest_exponent) - bits;
  return std::ldexp(std::nearbyint(std::ldexp(number, -last_bit)), last_bit);
}

std::optional<double> converted(double number, ElementType type) {
  using enum ElementType;
  constexpr double kLargestHalf = 65504;
  if (number == 0 || type == kFloat64) return number;
  if (type == kFloat32) return with_precision(number, 23, -126);
  if (type == kBfloat16) return with_precision(number, 7, -126);
  if (type == kFloat16 && std::abs(number) <= kLargestHalf) return with_precision(number, 10, -14);
  if (!is_integer(type)) return std::nullopt;
  const double count = std::ldexp(1, static_cast<int>(bit_width(type)));
  const double lowest = is_signed_integer(type) ? -count / 2 : 0;
  if (!(number >= lowest && number < lowest + count)) return std::nullopt;
  return std::trunc(number);
}

TensorPtr fill_value(const Node& node) {
  if (const auto* stated = node.attribute("value").get<TensorPtr>()) return *stated;
  return seal({.type = ElementType::kFloat32, .bytes = Range(Bytes(sizeof(float)))});
}

const Node* if_of_type(const std::vector<const Node*>& nodes, ValueId value,
                       std::string_view type) {
  const Node* node = value == kNone ? nullptr : nodes[value];
  return node && node->schema && node->type == type ? node : nullptr;
}

}  // namespace

ValueId operand(const Node& node, size_t position) {
  if (position >= node.inputs.size()) return kNone;
  const Port& port = node.inputs[position];
  return port.values.empty() || port.implicit ? kNone : port.values.front();
}

bool Constant::is_exact() const {
  return std::ranges::all_of(casts,
                             [&](ElementType type) { return holds_all_of(type, tensor->type); });
}

std::optional<Floats> Constant::numbers(uint64_t most) const {
  std::optional<Floats> all = read_floats(tensor, most);
  if (!all) return std::nullopt;
  for (double& number : *all) {
    number *= factor;
    for (const ElementType type : casts) {
      const std::optional<double> result = converted(number, type);
      if (!result) return std::nullopt;
      number = *result;
    }
  }
  return all;
}

Wiring::Wiring(const Graph& graph)
    : graph_(graph), producers_(graph.values.size()), consumers_(graph.values.size()) {
  for (const Node& node : graph.nodes) {
    for (const Port& port : node.outputs) {
      for (const ValueId value : port.values) producers_[value] = &node;
    }
    for (const Port& port : node.inputs) {
      for (const ValueId value : port.values) {
        if (!consumers_[value]) consumers_[value] = &node;
      }
    }
  }
}

const Node* Wiring::producer(ValueId value, std::string_view type) const {
  return if_of_type(producers_, value, type);
}

const Node* Wiring::first_consumer(ValueId value, std::string_view type) const {
  return if_of_type(consumers_, value, type);
}

std::optional<Constant> Wiring::constant(ValueId value) const {
  Constant found;
  for (size_t step = 0; step < kLongestChain && value != kNone; ++step) {
    const Node* fill = producer(value, "ConstantOfShape");
    found.tensor = fill ? fill_value(*fill) : graph_.values[value].tensor;
    if (found.tensor) return found;

    if (const Node* cast = producer(value, "Cast"); cast && found.factor == 1) {
      found.casts.insert(found.casts.begin(), cast_type(*cast));
    } else if (const Node* outer = producer(value, "DequantizeLinear")) {
      // Block scales in eight bits have one scale of their own, as in NVFP4.
      const ValueId scale = operand(*outer, 1);
      if (scale == kNone || operand(*outer, 2) != kNone) break;
      const std::optional<Floats> factor = read_floats(graph_.values[scale].tensor, 1);
      if (!factor || factor->empty()) break;
      found.factor *= factor->front();
    } else if (!producer(value, "Identity")) {
      break;
    }
    value = operand(*producers_[value], 0);
  }
  return std::nullopt;
}

ValueId Wiring::origin(ValueId value, bool in_any_order) const {
  std::vector<ElementType> casts;
  for (size_t step = 0; step < kLongestChain && value != kNone; ++step) {
    if (const TensorPtr& tensor = graph_.values[value].tensor) {
      return Constant{.tensor = tensor, .casts = casts}.is_exact() ? value : kNone;
    }
    const Node* node = producers_[value];
    if (!node || !node->schema) break;
    if (node->type == "Cast") {
      casts.push_back(cast_type(*node));
    } else if (node->type != "Identity" &&
               !(in_any_order && std::ranges::contains(kRearrangers, node->type))) {
      break;
    }
    value = operand(*node, 0);
  }
  return kNone;
}

}  // namespace netloupe::onnx
