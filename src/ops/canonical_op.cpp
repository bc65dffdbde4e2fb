#include "ops/canonical_op.h"

namespace netloupe::ops {

ValueId CanonicalOp::operand(size_t index) const {
  return index < operands.size() ? operands[index].value : kNone;
}

ValueId CanonicalOp::operand(OperandRole role) const {
  for (const Operand& each : operands) {
    if (each.role == role) return each.value;
  }
  return kNone;
}

OperandRole CanonicalOp::role_of(ValueId value) const {
  for (const Operand& each : operands) {
    if (each.value == value) return each.role;
  }
  return OperandRole::kParameter;
}

const Argument& CanonicalOp::argument(Param parameter) const {
  static const Argument kAbsent;
  if (!settings) return kAbsent;
  for (const auto& [name, given] : settings->arguments) {
    if (name == parameter) return given;
  }
  return kAbsent;
}

std::optional<double> CanonicalOp::number(Param parameter, double otherwise) const {
  const Argument& given = argument(parameter);
  if (given.state == Argument::kAbsent) return otherwise;
  if (!given.has_numbers() || given.numbers.size() != 1 || !given.numbers[0].is_number()) {
    return std::nullopt;
  }
  return given.numbers[0].factor;
}

std::optional<Ints> CanonicalOp::integers(Param parameter) const {
  const Argument& given = argument(parameter);
  if (given.state == Argument::kAbsent) return Ints();
  return given.has_numbers() ? integers_of(given.numbers) : std::nullopt;
}

const DeclaredOutput& CanonicalOp::declared_output(size_t index) const {
  static const DeclaredOutput kUndeclared;
  return settings && index < settings->outputs.size() ? settings->outputs[index] : kUndeclared;
}

bool may_be_layer(const Node& node) {
  const std::string_view category = node.category();
  return category.empty() || category == "Layer" || category == "Attention" || category == "Custom";
}

}  // namespace netloupe::ops
