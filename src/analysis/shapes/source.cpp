#include "analysis/shapes/source.h"

#include <algorithm>
#include <utility>

#include "io/text.h"
#include "tensor/reader.h"

namespace netloupe::shapes {
namespace {

Argument known(Terms terms) { return {Argument::kKnown, std::move(terms)}; }
Argument unknown() { return {Argument::kUnknown}; }

// Removes and returns all that comes before the first of the marks.
std::string_view take_until(std::string_view& text, std::string_view marks) {
  const std::string_view taken = text.substr(0, text.find_first_of(marks));
  text.remove_prefix(taken.size());
  return taken;
}

// The same for one of a list, whose separator is dropped.
std::string_view take_item(std::string_view& text, std::string_view separator) {
  const std::string_view item = take_until(text, separator);
  if (!text.empty()) text.remove_prefix(1);
  return item;
}

Argument literal(const Datum& datum) {
  if (datum.is_null()) return {};
  if (datum.get<std::string>()) return {Argument::kKnown, {}, datum.as_text()};
  if (const std::optional<double> number = datum.as_float()) return known({*number});
  if (const auto* tensor = datum.get<TensorPtr>()) {
    const std::optional<Floats> numbers = read_floats(*tensor, kMostElements);
    return numbers ? known(terms_of(*numbers)) : unknown();
  }
  Terms terms;
  if (const auto* ints = datum.get<Ints>(); ints && ints->size() <= kMostElements) {
    terms.reserve(ints->size());
    for (const int64_t number : *ints) terms.push_back(static_cast<double>(number));
  } else if (const auto* floats = datum.get<Floats>(); floats && floats->size() <= kMostElements) {
    terms = terms_of(*floats);
  } else if (datum.get<List>() && datum.items().size() <= kMostElements) {
    for (const Datum& item : datum.items()) terms.push_back(item.as_float().value_or(NAN));
  } else {
    return unknown();
  }
  return known(std::move(terms));
}

Argument elements_of(const Fact& input) {
  if (const Terms* elements = input.elements()) return known(*elements);
  if (!input.shape || !is_small(*input.shape)) return unknown();
  return known(Terms(static_cast<size_t>(product(*input.shape).factor)));
}

// "0,2,1" or "1:-1".
Argument selected(const Terms& terms, std::string_view selection) {
  const auto count = static_cast<int64_t>(terms.size());
  const auto position = [count](std::string_view text, int64_t otherwise) {
    const int64_t number = parse_integer(text).value_or(otherwise);
    return number < 0 ? number + count : number;
  };
  Terms chosen;
  while (!selection.empty()) {
    std::string_view item = take_item(selection, ",");
    const bool is_stretch = item.contains(':');
    const int64_t first = position(take_item(item, ":"), 0);
    if (first < 0 || first > count) return {};
    const int64_t end = is_stretch ? position(item, count) : first + 1;
    if (end < first || end > count || chosen.size() > kMostElements) return {};
    append(chosen, {terms.data() + first, terms.data() + end});
  }
  return known(std::move(chosen));
}

// Removes one operand from the front of an expression, and evaluates it.
Argument take_operand(const Sources& sources, std::string_view& text, std::string_view name) {
  const std::string_view word = take_until(text, "[*/+");
  Argument result;
  if (word == "?") {
    result = known({Term()});
  } else if (word.starts_with('@')) {
    const Datum* attribute = sources.attribute(word == "@" ? name : word.substr(1));
    result = attribute ? literal(*attribute) : unknown();
  } else if (word.starts_with('$') || word.starts_with('#')) {
    if (const Fact* input = sources.input(parse_integer(word.substr(1)).value_or(-1))) {
      if (word.starts_with('$')) {
        result = elements_of(*input);
      } else {
        result = input->shape ? known(*input->shape) : unknown();
      }
    }
  } else if (const std::optional<double> number = parse_real(word)) {
    result = known({*number});
  } else {
    result = {Argument::kKnown, {}, word};
  }

  if (text.starts_with('[')) {
    const std::string_view selection = take_item(text, "]").substr(1);
    if (result.state == Argument::kKnown) result = selected(result.terms, selection);
  }
  return result;
}

Argument expression(const Sources& sources, std::string_view text, std::string_view name) {
  if (text == "*") return unknown();
  Argument left = take_operand(sources, text, name);
  while (!text.empty()) {
    const char sign = text.front();
    text.remove_prefix(1);
    const Argument right = take_operand(sources, text, name);
    left.state = std::min(left.state, right.state);
    if (left.state != Argument::kKnown) continue;
    if (left.terms.size() == 1) left.terms = Terms(right.terms.size(), left.terms[0]);
    if (right.terms.size() != 1 && right.terms.size() != left.terms.size()) return unknown();
    for (size_t index = 0; index < left.terms.size(); ++index) {
      Term& term = left.terms[index];
      const Term& other = right.terms[index % right.terms.size()];
      if (sign == '*') term = term * other;
      if (sign == '/') term = floor_quotient(term, other);
      if (sign == '+') term = sources.symbols.sum(term, other);
    }
  }
  return left;
}

// The source that a map lists for the value of its "from".
const Datum& mapped(const Sources& sources, const Datum& map, std::string_view name) {
  static const Datum kUnknown = "*";
  const Argument key = sources.evaluate(map["from"], name);
  if (key.state == Argument::kUnknown) return kUnknown;
  std::string_view text = key.text;
  std::string digits;
  if (key.terms.size() == 1) {
    if (!key.terms[0].is_number()) return kUnknown;
    text = digits = cat(key.terms[0].factor);
  }
  return map[text].is_null() ? map["else"] : map[text];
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

const Fact* Sources::input(int64_t position) const {
  if (position < 0 || position >= std::ssize(inputs)) return nullptr;
  const ValueId id = inputs[static_cast<size_t>(position)];
  return id == kNone ? nullptr : &facts[id];
}

const Datum* Sources::attribute(std::string_view name) const {
  const Datum* value = &node.attribute(name);
  for (const CallSite* site = call_site; value->as_text().starts_with('@'); site = site->outer) {
    if (!site || site->node.attributes.size() > kMostElements) return nullptr;
    value = &site->node.attribute(value->as_text().substr(1));
    if (value->is_null()) return nullptr;
  }
  return value;
}

Argument Sources::evaluate(const Datum& source, std::string_view name) const {
  if (source.get<Attributes>()) return evaluate(mapped(*this, source, name), name);
  if (source.get<List>()) {
    Argument row = known({});
    for (const Datum& item : source.items()) {
      const Argument part = evaluate(item, name);
      row.state = std::min(row.state, part.text.empty() ? part.state : Argument::kUnknown);
      append(row.terms, part.terms);
      if (row.terms.size() > kMostElements) return unknown();
    }
    return row;
  }
  if (!source.get<std::string>()) return literal(source);
  for (std::string_view choices = source.as_text(); !choices.empty();) {
    Argument choice = expression(*this, take_item(choices, "|"), name);
    if (choice.state != Argument::kAbsent) return choice;
  }
  return {};
}

std::optional<ElementType> Sources::evaluate_type(const Datum& source) const {
  if (source.get<Attributes>()) return evaluate_type(mapped(*this, source, "type"));
  if (!source.get<std::string>()) return type_in(source);
  for (std::string_view choices = source.as_text(); !choices.empty();) {
    const std::string_view choice = take_item(choices, "|");
    if (choice.starts_with('$')) {
      if (const Fact* fact = input(parse_integer(choice.substr(1)).value_or(-1))) return fact->type;
    } else if (choice.starts_with('@')) {
      const Datum* given = attribute(choice == "@" ? "type" : choice.substr(1));
      if (!given) return ElementType::kUnknown;
      if (const std::optional<ElementType> type = type_in(*given)) return type;
    } else {
      return type_spelt(choice);
    }
  }
  return std::nullopt;
}

bool is_spelling_of(std::string_view name, std::string_view plain) {
  size_t matched = 0;
  for (const char letter : name) {
    if (letter == '_') continue;
    if (matched == plain.size() || (letter | 0x20) != plain[matched]) return false;
    ++matched;
  }
  return matched == plain.size();
}

}  // namespace netloupe::shapes
