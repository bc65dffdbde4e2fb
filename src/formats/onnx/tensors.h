// Finds where a tensor's data lies, in the model or in a file beside it, without reading it.
#pragma once

#include <optional>
#include <string>
#include <vector>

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
  TensorFinder(const Input& input, ModelBuilder& model) : input_(input), model_(model) {}

  NamedTensor dense(const proto::Message& message);
  NamedTensor sparse(const proto::Message& message);

 private:
  void find_external(const proto::Message& message, Tensor& tensor);
  const std::optional<Range>& companion(const std::string& location);

  const Input& input_;
  ModelBuilder& model_;
  NameIndex locations_;
  std::vector<std::optional<Range>> companions_;
};

}  // namespace netloupe::onnx
