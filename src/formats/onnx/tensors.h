// Finds where a tensor's data lies, in the model or in a file beside it, without reading it.
#pragma once

#include <string>

#include "formats/proto/companions.h"
#include "formats/proto/message.h"
#include "formats/reader/format.h"

namespace netloupe::onnx {

struct NamedTensor {
  std::string name;
  TensorPtr tensor;
  std::string type_label;  // For an element type that we don't know.
};

class TensorFinder {
 public:
  TensorFinder(const Input& input, ModelBuilder& model)
      : model_(model), companions_(input, model) {}

  NamedTensor dense(const proto::Message& message);
  NamedTensor sparse(const proto::Message& message);
  std::optional<Range> companion(const std::string& path) { return companions_.open(path); }

 private:
  void find_external(const proto::Message& message, Tensor& tensor);

  ModelBuilder& model_;
  proto::Companions companions_;
};

}  // namespace netloupe::onnx
