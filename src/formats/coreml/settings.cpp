#include "formats/coreml/settings.h"

#include <algorithm>
#include <utility>

namespace netloupe::coreml {
namespace {

constexpr int64_t kFamilySpacing = 10000;

// The start and the end of each axis, in a row.
Ints border_amounts(const Message& borders) {
  constexpr uint32_t kEdges = 10;
  Ints amounts;
  for (const Message& edges : borders.each(kEdges)) {
    amounts.insert(amounts.end(), {edges[1].integer(), edges[2].integer()});
  }
  return amounts;
}

// For fields whose type only their encoding tells.
Datum plain_value(const Field& field) {
  if (field.wire() == proto::Wire::kBytes) return field.text();
  return field.wire() == proto::Wire::kVarint || !field ? Datum(field.integer()) : field.real();
}

// A map as a record. If `is_wrapped`, each value is a message with a oneof.
Attributes map_entries(const Message& message, uint32_t number, bool is_wrapped) {
  Attributes entries;
  for (const Message& entry : message.each(number)) {
    const Field value = entry[map_entry::kValue];
    add(entries, datum_text(plain_value(entry[map_entry::kKey])),
        plain_value(is_wrapped ? chosen_field(value) : value));
  }
  return entries;
}

// A repeated message that wraps a row of numbers, as a matrix.
Datum matrix(const Message& message, uint32_t number, ElementType type) {
  Bytes elements;
  int64_t rows = 0;
  size_t row_bytes = 0;
  for (const Message& row : message.each(number)) {
    const Bytes bytes = packed_reals(row, kOnlyField, type).read_all();
    if (rows++ > 0 && bytes.size() != row_bytes) fail("the rows of a matrix differ in length");
    row_bytes = bytes.size();
    elements.insert(elements.end(), bytes.begin(), bytes.end());
  }
  if (rows == 0) return {};
  const auto columns = static_cast<int64_t>(row_bytes / byte_width(type));
  return seal({.type = type, .dims = {rows, columns}, .bytes = Range(std::move(elements))});
}

Datum vector_of_doubles(const Message& message, uint32_t number) {
  const Range bytes = packed_reals(message, number, ElementType::kFloat64);
  if (bytes.empty()) return {};
  const auto count = static_cast<int64_t>(bytes.size() / sizeof(double));
  return seal({.type = ElementType::kFloat64, .dims = {count}, .bytes = bytes});
}

// How many values the first field takes among the messages: the trees that nodes belong to.
int64_t count_kinds(const Message& message, uint32_t number) {
  NameIndex kinds;
  uint32_t count = 0;
  for (const Message& item : message.each(number)) {
    if (kinds.insert(cat(item[1].integer()), count) == count) ++count;
  }
  return count;
}

int64_t count_occurrences(const Message& message, uint32_t number) {
  int64_t count = 0;
  for ([[maybe_unused]] const Field& item : message.each(number)) ++count;
  return count;
}

// The number of the member of a oneof, whose names are the attribute's enum.
Datum choice(const Message& message, const AttributeSchema& attribute) {
  for (const Field& field : message.fields()) {
    if (!attribute.enum_name(field.number()).empty()) return field.number();
  }
  return {};
}

std::vector<std::string> activation_names(const Context& context, const Message& message,
                                          uint32_t number) {
  std::vector<std::string> names;
  for (const Message& activation : message.each(number)) {
    const Operator* known = entry_for(context, Family::kActivation, chosen_field(activation));
    names.push_back(known ? known->name : "unknown");
  }
  return names;
}

template <class Items>
Datum unless_empty(const Items& items) {
  return items.empty() ? Datum() : Datum(items);
}

// Null where the file has nothing.
Datum stored_setting(const Context& context, const Message& whole,
                     const AttributeSchema& attribute) {
  Ints path = attribute.entry["field"].as_ints();
  const std::string& type = attribute.type;
  if (type == "choice") return choice(field_at(whole, path), attribute);
  if (path.empty()) return {};
  const auto number = static_cast<uint32_t>(path.back());
  path.pop_back();
  const Message message = field_at(whole, path);

  if (type == "int[]") return unless_empty(message.integers(number));
  if (type == "float[]") return unless_empty(message.floats(number));
  if (type == "string[]") return unless_empty(message.texts(number));
  if (type == "activation[]") return unless_empty(activation_names(context, message, number));
  if (type == "map") return unless_empty(map_entries(message, number, false));
  if (type == "parameter map") return unless_empty(map_entries(message, number, true));
  if (type == "double vector") return vector_of_doubles(message, number);
  if (type == "double matrix") return matrix(message, number, ElementType::kFloat64);
  if (type == "float matrix") return matrix(message, number, ElementType::kFloat32);
  if (type == "count") return count_occurrences(message, number);
  if (type == "count of kinds") return count_kinds(message, number);

  const Field field = message[number];
  if (!field) return {};
  if (type == "borders") return unless_empty(border_amounts(field));
  if (type == "bytes") return field.bytes();
  if (type == "bool") return field.integer() != 0;
  return plain_value(field);
}

Datum zero_of(const AttributeSchema& attribute) {
  if (attribute.entry["optional"].as_int() == 1) return {};
  if (attribute.type == "int") return 0;
  if (attribute.type == "float") return 0.0;
  return attribute.type == "bool" ? Datum(false) : Datum();
}

}  // namespace

void read_settings(const Context& context, const Message& message, Node& node) {
  for (const AttributeSchema& attribute : node.schema->attributes) {
    Datum value = stored_setting(context, message, attribute);
    if (value.is_null()) value = attribute.default_value;
    if (value.is_null()) value = zero_of(attribute);
    if (!value.is_null()) add(node.attributes, attribute.name, std::move(value));
  }
}

Field field_at(const Message& message, const Datum& path) {
  Field field = message;
  for (const int64_t number : path.as_ints()) field = field[static_cast<uint32_t>(number)];
  return field;
}

Range packed_reals(const Message& message, uint32_t number, ElementType type) {
  const Field last = message[number];
  if (last.wire() == proto::Wire::kBytes && count_occurrences(message, number) == 1) {
    return last.bytes();
  }
  // Protobuf also allows numbers one by one, or in several packs.
  const size_t width = byte_width(type);
  proto::Repeated items(message, number,
                        width == 4 ? proto::Wire::kFixed32 : proto::Wire::kFixed64);
  Bytes bytes;
  while (const Field item = items.next()) {
    for (size_t byte = 0; byte < width; ++byte) bytes.push_back(item.bits() >> (8 * byte));
  }
  return Range(std::move(bytes));
}

const Operator* entry_for(const Context& context, Family family, const Field& field) {
  if (field.number() >= kFamilySpacing) return nullptr;
  return context.operators.find(std::to_underlying(family) * kFamilySpacing + field.number());
}

}  // namespace netloupe::coreml
