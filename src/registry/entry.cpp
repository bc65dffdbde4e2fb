#include "registry/entry.h"

#include "io/error.h"

namespace netloupe {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

std::string text_of(const Attribute& field) {
  if (!field.value.get<std::string>()) fail(in_quotes(field.name), " must be a string");
  return std::string(field.value.as_text());
}

int64_t integer_of(const Attribute& field) {
  const std::optional<int64_t> number = field.value.as_int();
  if (!number) fail(in_quotes(field.name), " must be an integer");
  return *number;
}

std::span<const Datum> named_items(const Attribute& field) {
  if (!field.value.get<List>()) fail(in_quotes(field.name), " must be an array");
  for (const Datum& item : field.value.items()) {
    if (entry_name(item).empty()) fail("an item of ", in_quotes(field.name), " has no \"name\"");
  }
  return field.value.items();
}

std::vector<PortSchema> read_ports(const Attribute& field) {
  std::vector<PortSchema> ports;
  for (const Datum& port : named_items(field)) {
    const bool variadic = port["list"].as_int() == 1 || port["option"].as_text() == "variadic" ||
                          port["type"].as_text() == "Tensor[]";
    ports.push_back({entry_name(port), variadic});
  }
  return ports;
}

std::vector<AttributeSchema> read_attributes(const Attribute& field) {
  std::vector<AttributeSchema> attributes;
  for (const Datum& entry : named_items(field)) {
    AttributeSchema& attribute = attributes.emplace_back();
    attribute.name = entry_name(entry);
    attribute.type = entry["type"].as_text();
    attribute.default_value = entry["default"];
    attribute.visible = entry["visible"].as_int() != 0;
    attribute.enum_names = entry["enum"];
    attribute.entry = entry;
    if (const auto* number = attribute.default_value.get<int64_t>()) {
      const std::string_view name = attribute.enum_name(*number);
      if (!name.empty()) attribute.default_value = name;
    }
  }
  return attributes;
}

}  // namespace

std::string entry_name(const Datum& entry) {
  const Datum& name = entry.get<std::string>() ? entry : entry["name"];
  return std::string(trim(replaced(name.as_text(), kNoBreakSpace, " ")));
}

void read_entry(const Datum& entry, Operator& known) {
  known.name = entry_name(entry);
  known.since = 0;
  Attributes other_keys(known.entry.fields().begin(), known.entry.fields().end());
  for (const Attribute& field : entry.fields()) {
    const std::string& key = field.name;
    if (key == "name" || field.value.is_null()) continue;
    if (key == "number" || key == "operator" || key == "identifier") {
      known.number = integer_of(field);
    } else if (key == "domain") {
      known.domain = text_of(field);
    } else if (key == "since") {
      known.since = integer_of(field);
    } else if (key == "category") {
      known.category = text_of(field);
    } else if (key == "description") {
      known.description = text_of(field);
    } else if (key == "url") {
      known.url = text_of(field);
    } else if (key == "inputs") {
      known.inputs = read_ports(field);
    } else if (key == "outputs") {
      known.outputs = read_ports(field);
    } else if (key == "attributes") {
      known.attributes = read_attributes(field);
    } else if (key == "kind") {
      known.kind = text_of(field);
    } else if (key == "parameters") {
      known.parameters = field.value;
    } else {
      set(other_keys, key, field.value);
    }
  }
  known.entry = std::move(other_keys);
}

}  // namespace netloupe
