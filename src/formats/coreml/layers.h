// The layers of a neural network, and the networks inside its branches and loops.
#pragma once

#include "formats/coreml/features.h"
#include "formats/coreml/scope.h"

namespace netloupe::coreml {

// `trusts_shapes` says that the shapes which layers record have the axes that netloupe shows.
void read_layers(const Context& context, const Message& network, const Interface& interface,
                 bool trusts_shapes, Scope& scope);

}  // namespace netloupe::coreml
