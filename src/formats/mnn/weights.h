// The constants that lie inside an op's parameter table.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "formats/mnn/storage.h"
#include "mnn_generated.h"

namespace netloupe::mnn {

// What reading any part of a model needs.
struct Context {
  const flat::Image& image;
  const OperatorTable& operators;
  WeightFiles& files;
  ModelBuilder& model;
};

// Each value is named for its port: "weight", "bias".
std::vector<Value> weights_of(const Context& context, const schema::Op& op);

// The fields that weights_of() covers, which are no attributes.
bool is_weight_field(std::string_view table, std::string_view field);

// Keeps the value's name. Without data in the file it has only its type and shape.
void read_blob(const Context& context, const schema::Op& op, const schema::Blob& blob,
               Value& value);

// Sets the element type, or a label and a warning.
void set_type(Value& value, schema::DataType type, ModelBuilder& model);

// The parts that `external` lists, or else the table's own vectors.
std::vector<Stored> parts_of(const Context& context, const schema::Op& op,
                             const flatbuffers::Vector<int64_t>* external,
                             std::initializer_list<flat::Scalars> vectors);

Value constant(std::string name, Tensor tensor);

}  // namespace netloupe::mnn
