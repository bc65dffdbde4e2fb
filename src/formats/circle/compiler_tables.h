// What the ONE compiler leaves among a model's metadata.
#pragma once

#include "formats/flat/schema.h"
#include "model/builder.h"

namespace netloupe::circle {

// Decodes those entries of Model::metadata. The tables about operators go to the main graph's
// nodes.
void read_compiler_tables(flat::Schema schema, ModelBuilder& model);

}  // namespace netloupe::circle
