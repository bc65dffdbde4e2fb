#include "formats/om/attributes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/om/aipp.h"
#include "formats/om/descriptor.h"
#include "formats/om/schema.h"
#include "formats/om/types.h"
#include "io/error.h"
#include "sort/sort.h"

namespace netloupe::om {
namespace {

using namespace attribute_def;
using proto::Field;
using proto::Message;

// Attributes whose plain integers or bytes mean something more.
constexpr std::array<std::string_view, 6> kTypeAttributes{"dst_type",  "DstT",      "SrcT",
                                                          "src_dtype", "dst_dtype", "data_type"};

// A coded name is a zero byte, then digits in base 127, lowest first, each plus one.
void decode_name(AttributeMap::Entry& entry, const Dialect& dialect) {
  constexpr size_t kMostDigits = 4;
  constexpr int64_t kBase = 127;
  if (!entry.name.starts_with('\0') || dialect.names.items().empty()) return;
  int64_t number = 0;
  for (size_t digit = std::min(entry.name.size() - 1, kMostDigits); digit > 0; --digit) {
    number = number * kBase + static_cast<uint8_t>(entry.name[digit]) - 1;
  }
  const auto names = dialect.names.items();
  const uint32_t index = checked_index(number, names.size(), "an attribute's code", "names");
  entry.name = names[index].as_text();
  dialect.model.budget().spend(entry.name.size());
  if (index < dialect.is_text.size() && dialect.is_text[index] != 0) entry.texts = &dialect.texts;
}

Datum type_datum(int64_t number, Family family) {
  const std::string name = attribute_type_name(number, family);
  return name.empty() ? "undefined" : name;
}

Floats floats_in(const Range& bytes) {
  limits::kBytesAtOnce.check(bytes.size());
  Floats numbers;
  for (Cursor cursor(bytes); cursor.remaining() >= sizeof(float);) {
    numbers.push_back(cursor.read<float>("a scale"));
  }
  return numbers;
}

Datum interpret(const std::string& name, Datum value, Family family) {
  if (const auto* number = value.get<int64_t>()) {
    if (std::ranges::find(kTypeAttributes, name) != kTypeAttributes.end()) {
      return type_datum(*number, family);
    }
    const bool is_layout = name == "input_format" || name == "output_format";
    if (is_layout && !layout_name(*number, family).empty()) return layout_name(*number, family);
  }
  const bool is_per_channel = name == "scale_weight_value" || name == "offset_weight_value";
  if (is_per_channel && value.get<Range>()) return floats_in(*value.get<Range>());
  return value;
}

Datum rows(const Message& message, bool are_floats, Budget& budget) {
  List items;
  for (const Field& row : message.each(kRow)) {
    budget.spend(sizeof(Datum));
    items.push_back(are_floats ? Datum(row.floats(kRowItem)) : Datum(row.integers(kRowItem)));
  }
  return items;
}

}  // namespace

AttributeMap::AttributeMap(const Message& owner, uint32_t field, const Dialect& dialect,
                           uint32_t depth)
    : dialect_(dialect), depth_(depth) {
  limits::kNesting.check(depth);
  for (const Field& pair : owner.each(field)) {
    limits::kValues.check(entries_.size());
    Entry& entry = entries_.emplace_back();
    for (const Field& part : pair.fields()) {
      if (part.number() == entry_def::kKey) entry.name = part.text();
      if (part.number() == entry_def::kValue) entry.value = part;
    }
    decode_name(entry, dialect);
    if (dialect.first) decode_name(entry, *dialect.first);
  }
}

AttributeMap::~AttributeMap() = default;

std::vector<const AttributeMap::Entry*> AttributeMap::entries() const {
  std::vector<const Entry*> sorted;
  sorted.reserve(entries_.size());
  for (const Entry& entry : entries_) sorted.push_back(&entry);
  merge_sort(sorted,
             [](const Entry* left, const Entry* right) { return left->name < right->name; });
  return sorted;
}

const AttributeMap::Entry* AttributeMap::find(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

Datum AttributeMap::operator[](std::string_view name) const {
  const Entry* entry = find(name);
  return entry ? value(*entry) : Datum();
}

Message AttributeMap::stored(std::string_view name) const {
  const Entry* entry = find(name);
  return entry ? entry->value : Message();
}

Datum AttributeMap::value(const Entry& entry) const {
  Field content;
  for (const Field& field : entry.value.fields()) content = field;
  Datum datum = item(content.number(), content);
  if (entry.texts) return look_up_texts(datum, *entry.texts);
  // Elsewhere the name stands for a layout.
  if (entry.name == "input_format" && datum.get<int64_t>() &&
      (find("aipp_mode") || find("src_image_size_w"))) {
    return aipp_format(*datum.get<int64_t>(), dialect_.family);
  }
  return interpret(entry.name, std::move(datum), dialect_.family);
}

Datum AttributeMap::look_up_texts(const Datum& positions, const Datum& texts) const {
  List found;
  for (const int64_t position : positions.as_ints()) {
    const Datum& text = texts.items()[checked_index(position, texts.items().size(),
                                                    "an attribute's coded value", "texts")];
    dialect_.model.budget().spend(footprint(text));
    found.push_back(text);
  }
  if (found.empty()) return positions;
  return positions.get<Ints>() ? Datum(std::move(found)) : found.front();
}

Datum AttributeMap::item(uint32_t kind, const Field& field) const {
  Budget& budget = dialect_.model.budget();
  budget.spend(sizeof(Attribute));
  switch (kind) {
    case 0: return {};
    case kList: return list(field);
    case kText: return field.text();
    case kInt: return field.integer();
    case kFloat: return field.real();
    case kBool: return field.integer() != 0;
    case kRecord: return record(field);
    case kDescriptor: return descriptor_text(read_descriptor(field, dialect_, depth_ + 1));
    case kTensor: {
      const Descriptor descriptor =
          read_descriptor(field[tensor_def::kDescriptor], dialect_, depth_ + 1);
      return seal({.type = type_named(descriptor.type),
                   .dims = descriptor.dims,
                   .bytes = field[tensor_def::kData].bytes()});
    }
    case kIntRows: return rows(field, false, budget);
    case kFloatRows: return rows(field, true, budget);
    case kDataType:
      // The newest mobile schema gives this number to rows of floats.
      if (field.wire() == proto::Wire::kBytes) return rows(field, true, budget);
      return type_datum(field.integer(), dialect_.family);
    default: return field.bytes();
  }
}

Datum AttributeMap::list(const Message& message) const {
  List items;
  for (const Field& field : message.fields()) {
    switch (field.number()) {
      case kInt:
      case kBool: return message.integers(field.number());
      case kFloat: return message.floats(kFloat);
      case kText:
      case kBytes: items.push_back(item(field.number(), field)); break;
      case list_def::kDescriptors: items.push_back(item(kDescriptor, field)); break;
      case list_def::kTensors: items.push_back(item(kTensor, field)); break;
      case list_def::kGraphs: items.push_back(item(kGraph, field)); break;
      case list_def::kRecords: items.push_back(item(kRecord, field)); break;
      case list_def::kDataTypes:
        for (const int64_t number : message.integers(list_def::kDataTypes)) {
          dialect_.model.budget().spend(sizeof(Datum));
          items.push_back(type_datum(number, dialect_.family));
        }
        return items;
      default: break;
    }
  }
  return items;
}

Datum AttributeMap::record(const Message& message) const {
  const AttributeMap map(message, record_def::kAttributes, dialect_, depth_ + 1);
  Attributes fields;
  if (const Field name = message[record_def::kName]; name.size() > 0)
    add(fields, "name", name.text());
  for (const Entry* entry : map.entries()) add(fields, entry->name, map.value(*entry));
  return fields;
}

}  // namespace netloupe::om
