// Finds the data of constant operators.
#pragma once

#include <cstdint>

#include "formats/om/descriptor.h"
#include "formats/proto/companions.h"

namespace netloupe::om {

// A model's partition of weights. A compiled HiAI subgraph counts from a place inside it.
struct WeightStore {
  Range bytes;
  uint64_t base = 0;
};

// A Const's TensorDef. The operator's own descriptor can be wrong, and only fills in gaps.
void read_constant(Value& value, const proto::Message& tensor, const Descriptor& output,
                   const WeightStore& store, const Dialect& dialect);

// A FileConstant, whose data is in the folder "weight" beside the model.
void read_file_constant(Value& value, const AttributeMap& attributes, const Descriptor& output,
                        proto::Companions& files, ModelBuilder& model);

// Gives a HiAI layer's scales to its weights.
void quantize_weights(Value& weights, const Datum& quantize_info, Budget& budget);

}  // namespace netloupe::om
