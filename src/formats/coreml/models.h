// A Model message of any kind. The models of a pipeline are drawn in one graph, one after another.
#pragma once

#include <string>

#include "formats/coreml/features.h"
#include "formats/coreml/scope.h"

namespace netloupe::coreml {

// The field that holds the model itself. Its number tells the kind.
Message body_of(const Message& model);
// "neural network classifier"
std::string kind_name(const Context& context, const Message& body);

// Takes the model's inputs from `features`, and leaves its outputs there.
void read_model(Context& context, const Message& body, const Interface& interface, Scope& features,
                const std::string& name = "", uint32_t depth = 0);

}  // namespace netloupe::coreml
