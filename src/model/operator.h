// What is known about a type of operator: one entry of a table in metadata/.
// docs/operators.md describes the tables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/datum.h"

namespace netloupe {

struct PortSchema {
  std::string name;
  bool variadic = false;
};

struct AttributeSchema {
  std::string name;
  std::string type;
  Datum default_value;
  bool visible = true;
  Datum enum_names;  // A list, by position, or a record whose names are numbers.
  Datum entry;       // As the table has it, for keys that one reader alone understands.

  // The name of an enum's number; empty if it has none.
  std::string_view enum_name(int64_t number) const;
};

struct Operator {
  std::string name;
  std::optional<int64_t> number;
  std::string domain;  // An ONNX domain, or a family such as "ascend".
  int64_t since = 0;   // The version from which this entry holds.
  std::string category;
  std::string description;
  std::string url;
  std::vector<PortSchema> inputs;
  std::vector<PortSchema> outputs;
  std::vector<AttributeSchema> attributes;
  std::string kind;  // The canonical operation, such as "convolution".
  Datum parameters;  // How this operator's attributes and inputs give the kind's parameters.
  Datum entry;       // The table's other keys, for those that one reader alone understands.

  const AttributeSchema* attribute(std::string_view attribute_name) const;
};

}  // namespace netloupe
