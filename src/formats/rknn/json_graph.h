// The JSON at the end of a container. From toolkit 1 it is the whole graph; a compiled model's has
// one wrapper node between the inputs and the outputs.
#pragma once

#include "formats/reader/format.h"

namespace netloupe::rknn {

// Whether the only node stands for a compiled graph.
bool is_wrapper(const Datum& root);

// Reads the properties, inputs and outputs, and leaves the layers to the caller.
GraphBuilder& read_json_ends(const Datum& root, ModelBuilder& model);

// Bare JSON has no weights.
void read_json_graph(const Datum& root, const std::optional<Range>& weights,
                     const OperatorTable& operators, ModelBuilder& model);

}  // namespace netloupe::rknn
