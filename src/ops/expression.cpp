#include "ops/expression.h"

#include <algorithm>
#include <utility>

#include "io/text.h"
#include "tensor/reader.h"

namespace netloupe::ops {
namespace {

Argument known(SymbolicDims numbers) { return {Argument::kKnown, std::move(numbers)}; }
Argument unknown() { return {Argument::kUnknown}; }

// Removes and returns all that comes before the first of the marks.
std::string_view take_until(std::string_view& text, std::string_view marks) {
  const std::string_view taken = text.substr(0, text.find_first_of(marks));
  text.remove_prefix(taken.size());
  return taken;
}

Argument literal(const Datum& datum) {
  constexpr size_t kLongestText = 256;
  if (datum.is_null()) return {};
  if (const auto* text = datum.get<std::string>()) {
    return text->size() <= kLongestText ? Argument{Argument::kKnown, {}, *text} : unknown();
  }
  if (const std::optional<double> number = datum.as_float()) return known({*number});
  if (const auto* tensor = datum.get<TensorPtr>()) {
    const std::optional<Floats> numbers = read_floats(*tensor, kMostElements);
    return numbers ? known(dims_of(*numbers)) : unknown();
  }
  SymbolicDims numbers;
  if (const auto* ints = datum.get<Ints>(); ints && ints->size() <= kMostElements) {
    numbers.reserve(ints->size());
    for (const int64_t number : *ints) numbers.push_back(static_cast<double>(number));
  } else if (const auto* floats = datum.get<Floats>(); floats && floats->size() <= kMostElements) {
    numbers = dims_of(*floats);
  } else if (datum.get<List>() && datum.items().size() <= kMostElements) {
    for (const Datum& item : datum.items()) numbers.push_back(item.as_float().value_or(NAN));
  } else {
    return unknown();
  }
  return known(std::move(numbers));
}

Argument elements_of(const Fact& input) {
  if (const SymbolicDims* elements = input.elements()) return known(*elements);
  if (!input.shape || !is_small(*input.shape)) return unknown();
  return known(SymbolicDims(static_cast<size_t>(product(*input.shape).factor)));
}

ElementType type_spelt(std::string_view name) {
  if (const ElementType type = type_named(name); type != ElementType::kUnknown) return type;
  const std::string lower = lowercase(name.substr(0, 32));
  name = lower;
  if (name.starts_with("dt_")) name.remove_prefix(3);
  if (name == "float") return ElementType::kFloat32;
  if (name == "half") return ElementType::kFloat16;
  return name == "double" ? ElementType::kFloat64 : type_named(name);
}

std::optional<ElementType> type_in(const Datum& datum) {
  if (const auto* tensor = datum.get<TensorPtr>()) return (*tensor)->type;
  if (datum.is_null() || datum.as_int() == 0 || datum.as_text() == "undefined") return {};
  if (const std::optional<int64_t> number = datum.as_int()) return type_from_onnx_number(*number);
  return type_spelt(datum.as_text());
}

}  // namespace

const Fact* NodeContext::input(int64_t position) const {
  if (position < 0 || position >= std::ssize(inputs)) return nullptr;
  const ValueId id = inputs[static_cast<size_t>(position)];
  return id == kNone ? nullptr : &facts[id];
}

const Datum* NodeContext::attribute(std::string_view name) const {
  const Datum* value = &node.attribute(name);
  for (const CallSite* site = call_site; value->as_text().starts_with('@'); site = site->outer) {
    if (!site || site->node.attributes.size() > kMostElements) return nullptr;
    value = &site->node.attribute(value->as_text().substr(1));
    if (value->is_null()) return nullptr;
  }
  return value;
}

Expression Expression::parse(const Datum& source, std::string_view parameter) {
  if (source.get<std::string>()) return parse_choices(source.as_text(), parameter);
  Expression parsed;
  if (source.get<Attributes>()) {
    parsed.form_ = Form::kMap;
    parsed.parts_.push_back(parse(source["from"], parameter));
    for (const Attribute& field : source.fields()) {
      if (field.name == "from" || field.value.is_null()) continue;
      parsed.parts_.push_back(parse(field.value, parameter));
      parsed.parts_.back().key_ = field.name;
    }
  } else if (source.get<List>()) {
    parsed.form_ = Form::kRow;
    for (const Datum& item : source.items()) parsed.parts_.push_back(parse(item, parameter));
  } else {
    parsed.literal_ = literal(source);
  }
  return parsed;
}

Expression Expression::parse_choices(std::string_view text, std::string_view parameter) {
  if (text.empty()) return {};
  if (!text.contains('|')) return parse_arithmetic(text, parameter);
  Expression choices;
  choices.form_ = Form::kFirstOf;
  for (const std::string_view choice : split(text, "|")) {
    choices.parts_.push_back(parse_arithmetic(choice, parameter));
  }
  return choices;
}

Expression Expression::parse_arithmetic(std::string_view text, std::string_view parameter) {
  Expression parsed;
  if (text == "*") {
    parsed.literal_ = unknown();
    return parsed;
  }
  const std::string_view whole = text;
  while (true) {
    Expression operand = parse_word(take_until(text, "[*/+"), parameter);
    if (text.starts_with('[')) {
      operand = parse_selection(std::move(operand), take_until(text, "]").substr(1));
      if (text.empty()) return malformed(whole);
      text.remove_prefix(1);
    }
    if (text.empty() && parsed.parts_.empty()) return operand;
    parsed.form_ = Form::kArithmetic;
    parsed.parts_.push_back(std::move(operand));
    if (text.empty()) return parsed;
    if (text.find_first_of("*/+") != 0) return malformed(whole);
    parsed.text_ += text.front();
    text.remove_prefix(1);
  }
}

Expression Expression::parse_word(std::string_view word, std::string_view parameter) {
  Expression parsed;
  if (word == "?") {
    parsed.literal_ = known({SymbolicDim()});
  } else if (word.starts_with('@')) {
    parsed.form_ = Form::kAttribute;
    parsed.text_ = word == "@" ? parameter : word.substr(1);
  } else if (word.starts_with('$') || word.starts_with('#')) {
    const std::optional<int64_t> position = parse_integer(word.substr(1));
    if (!position) return malformed(word);
    parsed.form_ = word.starts_with('$') ? Form::kElements : Form::kShape;
    parsed.position_ = *position;
  } else if (const std::optional<double> number = parse_real(word)) {
    parsed.literal_ = known({*number});
  } else {
    parsed.literal_ = {Argument::kKnown, {}, std::string(word)};
  }
  return parsed;
}

// "0,2,1" or "1:-1".
Expression Expression::parse_selection(Expression from, std::string_view text) {
  Expression selection;
  selection.form_ = Form::kSelection;
  selection.parts_.push_back(std::move(from));
  for (std::string_view item : split(text, ",")) {
    if (item.empty()) continue;
    Stretch& stretch = selection.stretches_.emplace_back();
    stretch.first = parse_integer(take_until(item, ":")).value_or(0);
    stretch.is_single = item.empty();
    if (!item.empty()) stretch.end = parse_integer(item.substr(1));
  }
  return selection;
}

Expression Expression::malformed(std::string_view text) {
  Expression parsed;
  parsed.form_ = Form::kMalformed;
  parsed.text_ = text;
  return parsed;
}

std::string_view Expression::malformed_part() const {
  if (form_ == Form::kMalformed) return text_;
  for (const Expression& part : parts_) {
    if (const std::string_view text = part.malformed_part(); !text.empty()) return text;
  }
  return "";
}

Argument Expression::evaluate(const NodeContext& context) const {
  switch (form_) {
    case Form::kLiteral:
    case Form::kMalformed: return literal_;
    case Form::kAttribute: {
      const Datum* attribute = context.attribute(text_);
      return attribute ? literal(*attribute) : unknown();
    }
    case Form::kElements:
    case Form::kShape: {
      const Fact* input = context.input(position_);
      if (!input) return {};
      if (form_ == Form::kElements) return elements_of(*input);
      return input->shape ? known(*input->shape) : unknown();
    }
    case Form::kSelection: return select(parts_[0].evaluate(context));
    case Form::kArithmetic: return calculate(context);
    case Form::kRow: return concatenate(context);
    case Form::kMap: {
      const Expression* chosen = look_up(context);
      return chosen ? chosen->evaluate(context) : unknown();
    }
    case Form::kFirstOf:
      for (const Expression& part : parts_) {
        Argument choice = part.evaluate(context);
        if (choice.state != Argument::kAbsent) return choice;
      }
  }
  return {};
}

std::optional<ElementType> Expression::evaluate_type(const NodeContext& context) const {
  switch (form_) {
    case Form::kLiteral: {
      if (literal_.state == Argument::kAbsent) return std::nullopt;
      const std::optional<Ints> number = integers_of(literal_.numbers);
      return type_in(number && number->size() == 1 ? Datum(number->front()) : Datum(literal_.text));
    }
    case Form::kAttribute: {
      const Datum* attribute = context.attribute(text_);
      return attribute ? type_in(*attribute) : ElementType::kUnknown;
    }
    case Form::kElements: {
      const Fact* input = context.input(position_);
      return input ? std::optional(input->type) : std::nullopt;
    }
    case Form::kMap: {
      const Expression* chosen = look_up(context);
      return chosen ? chosen->evaluate_type(context) : ElementType::kUnknown;
    }
    case Form::kFirstOf:
      for (const Expression& part : parts_) {
        if (const std::optional<ElementType> type = part.evaluate_type(context)) return type;
      }
      return std::nullopt;
    default: return ElementType::kUnknown;
  }
}

Argument Expression::select(const Argument& from) const {
  if (from.state != Argument::kKnown) return from;
  const int64_t count = std::ssize(from.numbers);
  const auto from_start = [count](int64_t place) { return place < 0 ? place + count : place; };
  SymbolicDims chosen;
  for (const Stretch& stretch : stretches_) {
    const int64_t first = from_start(stretch.first);
    if (first < 0 || first > count) return {};
    const int64_t end = stretch.is_single ? first + 1 : from_start(stretch.end.value_or(count));
    if (end < first || end > count || chosen.size() > kMostElements) return {};
    append(chosen, {from.numbers.data() + first, from.numbers.data() + end});
  }
  return known(std::move(chosen));
}

Argument Expression::calculate(const NodeContext& context) const {
  Argument left = parts_[0].evaluate(context);
  for (size_t step = 0; step < text_.size(); ++step) {
    const Argument right = parts_[step + 1].evaluate(context);
    left.state = std::min(left.state, right.state);
    if (left.state != Argument::kKnown) continue;
    const size_t count = right.numbers.size();
    if (left.numbers.size() == 1) left.numbers = SymbolicDims(count, left.numbers[0]);
    if (count != 1 && count != left.numbers.size()) return unknown();
    for (size_t index = 0; index < left.numbers.size(); ++index) {
      SymbolicDim& number = left.numbers[index];
      const SymbolicDim& other = right.numbers[index % count];
      if (text_[step] == '*') number = number * other;
      if (text_[step] == '/') number = floor_quotient(number, other);
      if (text_[step] == '+') number = context.symbols.sum(number, other);
    }
  }
  return left;
}

Argument Expression::concatenate(const NodeContext& context) const {
  Argument row = known({});
  for (const Expression& item : parts_) {
    const Argument part = item.evaluate(context);
    row.state = std::min(row.state, part.text.empty() ? part.state : Argument::kUnknown);
    append(row.numbers, part.numbers);
    if (row.numbers.size() > kMostElements) return unknown();
  }
  return row;
}

const Expression* Expression::look_up(const NodeContext& context) const {
  static const Expression kAbsent;
  Argument key = parts_[0].evaluate(context);
  if (key.state == Argument::kUnknown) return nullptr;
  if (key.numbers.size() == 1) {
    if (!key.numbers[0].is_number()) return nullptr;
    key.text = cat(key.numbers[0].factor);
  }
  const Expression* otherwise = &kAbsent;
  for (const Expression& part : std::span(parts_).subspan(1)) {
    if (part.key_ == key.text) return &part;
    if (part.key_ == "else") otherwise = &part;
  }
  return otherwise;
}

}  // namespace netloupe::ops
