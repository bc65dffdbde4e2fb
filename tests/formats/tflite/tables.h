// Holds an operator table against the schemas, which give attributes and their defaults too.
#pragma once

#include <gmock/gmock.h>

#include "formats/flat/attributes.h"
#include "support/sample.h"

namespace netloupe::testing {

// Every option table that is named after an operator, as Conv2DOptions is after CONV_2D.
inline int expect_same_defaults(const OperatorTable& table, flat::Schema schema,
                                const char* union_name) {
  ModelBuilder model(0);
  const Range empty_table(Bytes{8, 0, 0, 0, 4, 0, 4, 0, 4, 0, 0, 0});
  const flat::Image image(empty_table, schema, model.budget());
  const reflection::Enum& options = schema.enumeration(union_name);
  int compared = 0;
  for (const reflection::EnumVal* member : *options.values()) {
    const std::string_view name = flat::text(member->name());
    const Operator* entry = table.find(name.substr(0, name.rfind("Options")));
    if (entry == nullptr) continue;
    const flat::TableType& type = *schema.member(options, member->value());
    for (const Attribute& field : flat::attributes_of(image, nullptr, type, model)) {
      if (field.name == "composite_attributes_format") continue;
      const AttributeSchema* listed = entry->attribute(field.name);
      EXPECT_TRUE(listed != nullptr && (listed->default_value.is_null() ||
                                        same_value(listed->default_value, field.value)))
          << name << "." << field.name;
      ++compared;
    }
  }
  return compared;
}

inline void expect_complete_table(const Format& format, flat::Schema own, int64_t lowest_number) {
  constexpr int64_t kHighestNumber = 209;
  const OperatorTable& table = built_in_operators(format);
  for (int64_t number = lowest_number; number <= kHighestNumber; ++number) {
    if (number == -1) continue;
    const Operator* entry = table.find(number);
    EXPECT_TRUE(entry != nullptr && !entry->category.empty()) << number;
  }
  const flat::Schema shared("lite.bfbs");
  EXPECT_GT(expect_same_defaults(table, shared, "BuiltinOptions"), 100);
  EXPECT_GT(expect_same_defaults(table, shared, "BuiltinOptions2"), 20);
  EXPECT_GT(expect_same_defaults(table, own, "BuiltinOptions"), 0);
}

}  // namespace netloupe::testing
