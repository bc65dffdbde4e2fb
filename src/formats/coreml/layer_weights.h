// The weights inside a layer of a neural network. They have no names and no shapes of their own.
#pragma once

#include "formats/coreml/schema.h"
#include "model/builder.h"

namespace netloupe::coreml {

// Gives the node an input for each of its schema's "constants" that the layer's parameters hold.
// Each of those has a "name", a "field", and a "shape" made of the node's attributes.
void add_layer_weights(GraphBuilder& graph, const Message& parameters, Node& node);

}  // namespace netloupe::coreml
