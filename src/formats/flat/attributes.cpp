#include "formats/flat/attributes.h"

#include <utility>
#include <vector>

#include "io/text.h"
#include "tensor/elements.h"

namespace netloupe::flat {
namespace {

using flatbuffers::Table;
using reflection::Field;

constexpr uint32_t kLongestList = 256;

ElementType scalar_type(reflection::BaseType type) {
  using enum ElementType;
  // In the order of reflection::BaseType.
  static constexpr ElementType kTypes[] = {kUnknown, kUint8,   kUint8,  kInt8,   kUint8,
                                           kInt16,   kUint16,  kInt32,  kUint32, kInt64,
                                           kUint64,  kFloat32, kFloat64};
  return kTypes[type];
}

// The pager has bounded the nesting, and paid for every use of a shared table.
struct TableDecoder {
  const Image& image;
  ModelBuilder& model;
  Skip skip;

  Attributes decode(const Table* table, const TableType& type) const {
    std::vector<const Field*> by_id(type.fields()->size());
    for (const Field* field : *type.fields()) by_id[id_of(*field)] = field;
    model.budget().spend(by_id.size() * sizeof(Attribute));

    Attributes attributes;
    attributes.reserve(by_id.size());
    for (const Field* field : by_id) {
      if (field->deprecated() || (skip && skip(name_of(type), text(field->name())))) continue;
      if (flatbuffers::IsScalar(field->type()->base_type())) {
        add_scalar(attributes, table ? table->GetAddressOf(field->offset()) : nullptr, *field);
      } else if (table && table->CheckField(field->offset())) {
        Datum value = decode_object(*table, *field);
        if (!value.is_null()) add(attributes, text(field->name()), std::move(value));
      }
    }
    return attributes;
  }

  void add_scalar(Attributes& attributes, const uint8_t* stored, const Field& field) const {
    if (!stored && field.optional()) return;
    const ElementType type = scalar_type(field.type()->base_type());
    Datum value;
    bool is_default = false;
    if (is_float(type)) {
      double usual = field.default_real();
      if (type == ElementType::kFloat32) usual = static_cast<float>(usual);
      double number = usual;
      if (stored) to_numbers(type, {stored, byte_width(type)}, {&number, 1});
      value = number;
      is_default = number == usual;
    } else {
      const int64_t usual = field.default_integer();
      const int64_t number = stored ? to_integer(type, {stored, byte_width(type)}) : usual;
      const bool is_flag = field.type()->base_type() == reflection::Bool;
      value = is_flag ? Datum(number != 0) : decode_integer(number, field);
      is_default = number == usual;
    }
    add(attributes, text(field.name()), std::move(value),
        is_default && !field.optional() ? Role::kDefault : Role::kOrdinary);
  }

  static bool is_enum(const Field& field) { return field.type()->index() >= 0; }

  Datum decode_integer(int64_t number, const Field& field) const {
    if (!is_enum(field)) return number;
    const std::string_view name = name_of(image.schema().enumeration_of(field), number);
    if (!name.empty()) return name;
    model.warn(
        cat("Field ", in_quotes(text(field.name())), " has the unknown value ", number, "."));
    return number;
  }

  Datum decode_object(const Table& table, const Field& field) const {
    const auto* object = table.GetPointer<const Table*>(field.offset());
    switch (field.type()->base_type()) {
      case reflection::String: return text(reinterpret_cast<const flatbuffers::String*>(object));
      case reflection::Vector:
        return flatbuffers::IsScalar(field.type()->element())
                   ? decode_scalars({object, scalar_type(field.type()->element())}, field)
                   : decode_objects(object, field);
      case reflection::Union: {
        const auto tag_entry = static_cast<flatbuffers::voffset_t>(field.offset() - 2);
        const TableType* member = image.schema().member(image.schema().enumeration_of(field),
                                                        table.GetField<uint8_t>(tag_entry, 0));
        return member ? Datum(decode(object, *member)) : Datum();
      }
      default: return decode(object, image.schema().table_of(field));
    }
  }

  Datum decode_scalars(Scalars scalars, const Field& field) const {
    if (scalars.size() > kLongestList) {
      return seal({.type = scalars.type, .dims = {scalars.size()}, .bytes = image.bytes(scalars)});
    }
    if (is_float(scalars.type)) return image.floats(scalars);
    if (!is_enum(field)) return image.ints(scalars);
    List names;
    for (const int64_t number : image.ints(scalars)) names.push_back(decode_integer(number, field));
    return names;
  }

  Datum decode_objects(const void* vector, const Field& field) const {
    const auto& items =
        *static_cast<const flatbuffers::Vector<flatbuffers::Offset<Table>>*>(vector);
    model.budget().spend(uint64_t{items.size()} * sizeof(Datum));
    List list;
    for (const Table* item : items) {
      list.push_back(field.type()->element() == reflection::String
                         ? Datum(text(reinterpret_cast<const flatbuffers::String*>(item)))
                         : Datum(decode(item, image.schema().table_of(field))));
    }
    return list;
  }
};

}  // namespace

Attributes attributes_of(const Image& image, const void* table, const TableType& type,
                         ModelBuilder& model, Skip skip) {
  return TableDecoder{image, model, skip}.decode(static_cast<const Table*>(table), type);
}

}  // namespace netloupe::flat
