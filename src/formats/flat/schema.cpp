#include "formats/flat/schema.h"

#include <cassert>

#include "formats/reader/asset.h"
#include "io/text.h"

namespace netloupe::flat {

Schema::Schema(const char* asset_name)
    : Schema(reinterpret_cast<const uint8_t*>(asset(asset_name).data())) {}

std::string Schema::qualified(std::string_view name) const {
  const std::string_view root_name = root().name()->string_view();
  return cat(root_name.substr(0, root_name.rfind('.') + 1), name);
}

const TableType& Schema::table(std::string_view name) const {
  const TableType* type = schema_->objects()->LookupByKey(qualified(name).c_str());
  assert(type);
  return *type;
}

const reflection::Enum& Schema::enumeration(std::string_view name) const {
  const reflection::Enum* found = schema_->enums()->LookupByKey(qualified(name).c_str());
  assert(found);
  return *found;
}

const TableType& Schema::table_of(const reflection::Field& field) const {
  return *schema_->objects()->Get(field.type()->index());
}

const reflection::Enum& Schema::enumeration_of(const reflection::Field& field) const {
  return *schema_->enums()->Get(field.type()->index());
}

const TableType* Schema::member(const reflection::Enum& of_union, int64_t tag) const {
  const reflection::EnumVal* value = of_union.values()->LookupByKey(tag);
  if (!value || tag == 0) return nullptr;
  return schema_->objects()->Get(value->union_type()->index());
}

std::string_view name_of(const TableType& type) {
  const std::string_view name = type.name()->string_view();
  return name.substr(name.rfind('.') + 1);
}

std::string_view name_of(const reflection::Enum& enumeration, int64_t number) {
  const reflection::EnumVal* value = enumeration.values()->LookupByKey(number);
  return value ? value->name()->string_view() : std::string_view();
}

}  // namespace netloupe::flat
