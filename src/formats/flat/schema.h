// The reflection data that flatc emits for a .fbs: Schema("mnn.bfbs").
// A schema has one namespace and a root_type, and no structs, arrays or vectors of unions.
// The download has only those fields of the reflection data that scripts/lib/reflection.ts lists.
#pragma once

#include <flatbuffers/reflection.h>

#include <cstdint>
#include <string_view>

namespace netloupe::flat {

using TableType = reflection::Object;

class Schema {
 public:
  explicit Schema(const uint8_t* data) : schema_(reflection::GetSchema(data)) {}
  explicit Schema(const char* asset_name);

  // Names are without the namespace, and must be in the schema.
  const TableType& table(std::string_view name) const;
  const reflection::Enum& enumeration(std::string_view name) const;  // Or a union.
  const TableType& root() const { return *schema_->root_table(); }

  // What a field, or each of its elements, refers to.
  const TableType& table_of(const reflection::Field& field) const;
  const reflection::Enum& enumeration_of(const reflection::Field& field) const;
  // The table that a union's tag stands for; null for 0 and for an unknown tag.
  const TableType* member(const reflection::Enum& of_union, int64_t tag) const;

 private:
  std::string qualified(std::string_view name) const;

  const reflection::Schema* schema_;
};

// Its place in the table's declaration. Use it instead of Field::id(), which the download lacks.
inline uint32_t id_of(const reflection::Field& field) { return (field.offset() / 2U) - 2; }

// Without the namespace.
std::string_view name_of(const TableType& type);
// Empty if the enum has no such number.
std::string_view name_of(const reflection::Enum& enumeration, int64_t number);

}  // namespace netloupe::flat
