// A neural network: how its features become blobs, its preprocessing, and a classifier's outputs.
#pragma once

#include "formats/coreml/features.h"
#include "formats/coreml/scope.h"

namespace netloupe::coreml {

// The scope has the network's inputs, and gains its outputs.
void read_network(const Context& context, const Message& network, const Interface& interface,
                  Scope& scope);

}  // namespace netloupe::coreml
