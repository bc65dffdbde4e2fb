// The tensors of an XNNPACK graph, with their data and scales.
#pragma once

#include "formats/executorch/program.h"
#include "xnnpack_generated.h"

namespace netloupe::executorch {

struct XnnpackBlob {
  Program& program;
  const flat::Image& image;
  Range constants;  // The part of the blob that follows the graph.
};

// Fails if the value is of a kind that holds no tensor.
const xnn::Tensor& tensor_in(const xnn::Value& stored);
// A constant that is kept under a key has that as its name. Any other value has none.
Value describe_xnnpack_value(const XnnpackBlob& blob, const xnn::Value& stored);

}  // namespace netloupe::executorch
