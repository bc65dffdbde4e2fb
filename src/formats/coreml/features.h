// Features are the inputs and outputs that a model describes to its callers.
#pragma once

#include <string>
#include <vector>

#include "formats/coreml/schema.h"
#include "model/model.h"

namespace netloupe::coreml {

// Of a model, or of one function of a program.
struct Interface {
  std::string function;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  std::vector<Value> states;
  std::string predicted;      // The output of a classifier that has the best label,
  std::string probabilities;  // and the one that has all labels with their probabilities.
};

// One for each function, with the default one first. Never empty.
std::vector<Interface> interfaces_of(const Message& model_description);

// An image feature has the shape 1×C×H×W, in which a model sees it.
inline bool is_image(const Value& feature) { return feature.preprocessing != nullptr; }

// Adds to a computed value what its description as an output says, and it doesn't yet.
void complete_output(Value& value, const Value& feature);

// The labels in the fields that all classifiers share. Null if there are none.
std::shared_ptr<const Labels> class_labels(const Message& model);

}  // namespace netloupe::coreml
