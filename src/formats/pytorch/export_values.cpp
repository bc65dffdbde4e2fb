#include "formats/pytorch/export_values.h"

#include <algorithm>

#include "formats/aten/scalar_type.h"
#include "io/limits.h"
#include "io/text.h"

namespace netloupe::pytorch {
namespace {

struct Formula {
  std::string text;
  bool needs_brackets = false;
};

Formula apply_function(std::string_view function, const std::vector<Formula>& operands) {
  if (operands.empty()) return {std::string(function)};
  if (function == "Symbol" || function == "Integer") return operands[0];
  const std::string_view sign = function == "Add"        ? " + "
                                : function == "Mul"      ? "*"
                                : function == "FloorDiv" ? "//"
                                : function == "Pow"      ? "**"
                                                         : "";
  std::vector<std::string> parts;
  for (const Formula& operand : operands) {
    const bool is_bracketed = operand.needs_brackets && !sign.empty() && function != "Add";
    parts.push_back(is_bracketed ? cat("(", operand.text, ")") : operand.text);
  }
  if (sign.empty()) return {cat(function, "(", join(parts, ", "), ")")};
  return {join(parts, sign), true};
}

// Takes a word, or a function with its operands, from the front of the text.
Formula take_formula(std::string_view& text, uint32_t depth) {
  limits::kNesting.check(depth);
  const size_t end = std::min(text.find_first_of("(,)"), text.size());
  const std::string word = replaced(trim(text.substr(0, end)), "'", "");
  text.remove_prefix(end);
  std::vector<Formula> operands;
  if (text.starts_with('(')) {
    do {
      text.remove_prefix(1);
      operands.push_back(take_formula(text, depth + 1));
    } while (text.starts_with(','));
    if (!text.empty()) text.remove_prefix(1);
  }
  return apply_function(word, operands);
}

}  // namespace

Choice choice_in(const Datum& object) {
  // Early releases name the choice apart, or list all the others as null.
  if (const Datum& kind = object["$type"]; !kind.is_null())
    return {kind.as_text(), object["$value"]};
  for (const Attribute& field : object.fields()) {
    if (!field.value.is_null()) return {field.name, field.value};
  }
  return {"", object[""]};
}

std::string formula_text(std::string_view sympy) {
  // Early releases write the formula itself.
  if (!sympy.contains("Symbol(") && !sympy.starts_with("Integer(")) return std::string(sympy);
  return take_formula(sympy, 0).text;
}

Shape exported_shape(const Datum& sizes) {
  limits::kRank.check(sizes.items().size());
  Shape shape;
  for (const Datum& size : sizes.items()) {
    const Choice choice = choice_in(size);
    const std::string formula = formula_text(choice.content["expr_str"].as_text());
    const std::optional<int64_t> number =
        choice.kind == "as_int" ? choice.content.as_int() : parse_integer(formula);
    shape.push_back(number ? Dim{std::max<int64_t>(*number, -1)} : Dim{.symbol = formula});
  }
  return shape;
}

void describe_exported_tensor(const Datum& meta, Value& value) {
  const int64_t dtype = meta["dtype"].as_int().value_or(0);
  value.type = aten::scalar_type_exported_as(dtype).type;
  if (value.type == ElementType::kUnknown) value.type_label = cat("type ", dtype);
  value.shape = exported_shape(meta["sizes"]);
}

}  // namespace netloupe::pytorch
