#include "model/datum.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/text.h"

namespace netloupe {
namespace {

bool same_number(double left, double right) {
  if (left == right) return true;
  // A table gives 0.00001 where the file holds the nearest float.
  const bool both_whole = left == std::trunc(left) && right == std::trunc(right);
  const bool might_be_integers = both_whole && std::abs(left) < 1e19;
  return !might_be_integers && static_cast<float>(left) == static_cast<float>(right);
}

bool is_sequence(const Datum& datum) {
  return datum.get<Ints>() || datum.get<Floats>() || datum.get<List>();
}

void append_text(std::string& text, const Datum& datum, size_t longest);

template <class Items, class Append>
void append_items(std::string& text, const Items& items, size_t longest, Append append) {
  for (const auto& item : items) {
    if (text.size() > longest) return;
    if (&item != items.data()) text += ", ";
    append(item);
  }
}

void append_nested(std::string& text, const Datum& datum, size_t longest) {
  if (is_sequence(datum)) text += "[";
  append_text(text, datum, longest);
  if (is_sequence(datum)) text += "]";
}

void append_text(std::string& text, const Datum& datum, size_t longest) {
  if (const auto* flag = datum.get<bool>()) {
    text += *flag ? "true" : "false";
  } else if (const auto* integer = datum.get<int64_t>()) {
    text += cat(*integer);
  } else if (const auto* real = datum.get<double>()) {
    text += cat(*real);
  } else if (datum.get<std::string>()) {
    text += datum.as_text().substr(0, longest + 1);
  } else if (const auto* ints = datum.get<Ints>()) {
    append_items(text, *ints, longest, [&](int64_t item) { text += cat(item); });
  } else if (const auto* floats = datum.get<Floats>()) {
    append_items(text, *floats, longest, [&](double item) { text += cat(item); });
  } else if (const auto* list = datum.get<List>()) {
    append_items(text, *list, longest,
                 [&](const Datum& item) { append_nested(text, item, longest); });
  } else if (const auto* record = datum.get<Attributes>()) {
    text += "{";
    append_items(text, *record, longest, [&](const Attribute& field) {
      text += cat(std::string_view(field.name).substr(0, longest), ": ");
      append_nested(text, field.value, longest);
    });
    text += "}";
  } else if (const auto* bytes = datum.get<Range>()) {
    text += cat("(", byte_size_text(bytes->size()), ")");
  } else if (const auto* tensor = datum.get<TensorPtr>()) {
    text += cat(type_name((*tensor)->type), " ", shape_text(shape_of((*tensor)->dims)));
  }
}

}  // namespace

Datum::Datum() = default;
Datum::Datum(Flag flag) : content_(flag.value) {}
Datum::Datum(int64_t number) : content_(number) {}
Datum::Datum(double number) : content_(number) {}
Datum::Datum(std::string text) : content_(std::move(text)) {}
Datum::Datum(std::string_view text) : Datum(std::string(text)) {}
Datum::Datum(const char* text) : Datum(std::string(text)) {}
Datum::Datum(Ints numbers) : content_(std::move(numbers)) {}
Datum::Datum(Floats numbers) : content_(std::move(numbers)) {}
Datum::Datum(const std::vector<std::string>& texts) : Datum(List(texts.begin(), texts.end())) {}
Datum::Datum(List items) : content_(std::in_place_type<List>, std::move(items)) {}
Datum::Datum(Attributes fields) : content_(std::in_place_type<Attributes>, std::move(fields)) {}
Datum::Datum(Range bytes) : content_(std::move(bytes)) {}
Datum::Datum(TensorPtr tensor) : content_(std::in_place_type<TensorPtr>, std::move(tensor)) {}

Datum::Datum(const Datum& other) = default;
Datum::Datum(Datum&& other) noexcept = default;
Datum& Datum::operator=(const Datum& other) = default;
Datum& Datum::operator=(Datum&& other) noexcept = default;
Datum::~Datum() = default;

std::optional<int64_t> Datum::as_int() const {
  if (const auto* integer = get<int64_t>()) return *integer;
  if (const auto* flag = get<bool>()) return *flag ? 1 : 0;
  const auto* real = get<double>();
  if (real && std::abs(*real) < 9e18 && *real == std::trunc(*real)) {
    return static_cast<int64_t>(*real);
  }
  return std::nullopt;
}

std::optional<double> Datum::as_float() const {
  if (const auto* real = get<double>()) return *real;
  if (const std::optional<int64_t> integer = as_int()) return static_cast<double>(*integer);
  return std::nullopt;
}

std::string_view Datum::as_text() const {
  const auto* text = get<std::string>();
  return text ? std::string_view(*text) : std::string_view();
}

Ints Datum::as_ints() const {
  if (const auto* ints = get<Ints>()) return *ints;
  if (const std::optional<int64_t> integer = as_int()) return {*integer};
  Ints ints;
  for (const double real : as_floats()) {
    const std::optional<int64_t> integer = Datum(real).as_int();
    if (!integer) return {};
    ints.push_back(*integer);
  }
  return ints;
}

Floats Datum::as_floats() const {
  if (const auto* floats = get<Floats>()) return *floats;
  if (const auto* ints = get<Ints>()) return {ints->begin(), ints->end()};
  if (const std::optional<double> real = as_float()) return {*real};
  return {};
}

std::span<const Datum> Datum::items() const {
  if (const auto* list = get<List>()) return *list;
  return {};
}

std::span<const Attribute> Datum::fields() const {
  if (const auto* record = get<Attributes>()) return *record;
  return {};
}

const Datum& Datum::operator[](std::string_view name) const { return find(fields(), name); }

const Datum& find(std::span<const Attribute> attributes, std::string_view name) {
  static const Datum kNull;
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return attribute.value;
  }
  return kNull;
}

void add(Attributes& attributes, std::string_view name, Datum value, Role role) {
  attributes.push_back({std::string(name), std::move(value), role});
}

void set(Attributes& attributes, std::string_view name, Datum value) {
  for (Attribute& attribute : attributes) {
    if (attribute.name == name) {
      attribute.value = std::move(value);
      return;
    }
  }
  add(attributes, name, std::move(value));
}

bool same_value(const Datum& left, const Datum& right) {
  if (left.get<std::string>()) return right.get<std::string>() && left.as_text() == right.as_text();
  if (left.get<int64_t>() && right.get<int64_t>()) return left.as_int() == right.as_int();
  if (const std::optional<double> number = left.as_float()) {
    const std::optional<double> other = right.as_float();
    return other && same_number(*number, *other);
  }
  return is_sequence(left) && is_sequence(right) &&
         std::ranges::equal(left.as_floats(), right.as_floats(), same_number) &&
         std::ranges::equal(left.items(), right.items(), same_value);
}

std::string datum_text(const Datum& datum, size_t longest) {
  std::string text;
  append_text(text, datum, longest);
  if (text.empty() && is_sequence(datum)) return "[]";
  if (text.size() <= longest) return text;
  size_t end = longest;
  while (end > 0 && (static_cast<uint8_t>(text[end]) & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "…";
}

uint64_t footprint(const Datum& datum) {
  uint64_t bytes = sizeof datum + datum.as_text().size();
  if (const auto* ints = datum.get<Ints>()) bytes += uint64_t{8} * ints->size();
  if (const auto* floats = datum.get<Floats>()) bytes += uint64_t{8} * floats->size();
  for (const Datum& item : datum.items()) bytes += footprint(item);
  for (const Attribute& field : datum.fields()) bytes += field.name.size() + footprint(field.value);
  return bytes;
}

}  // namespace netloupe
