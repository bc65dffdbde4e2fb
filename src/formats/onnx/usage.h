#pragma once

#include "model/model.h"

namespace netloupe::onnx {

// Gives the main graph's ends what the metadata and the classifiers state about images and labels.
void describe_usage(const Attributes& metadata, Graph& graph);

}  // namespace netloupe::onnx
