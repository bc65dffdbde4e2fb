// The operator sets that a model or a function imports. They decide what an operator's name means.
#pragma once

#include <string>
#include <vector>

#include "formats/proto/message.h"
#include "formats/reader/format.h"

namespace netloupe::onnx {

// The default domain has two names, and we use the empty one.
std::string read_domain(const proto::Field& field);

class Opsets {
 public:
  // A domain that a function doesn't import has the model's version.
  explicit Opsets(const OperatorTable& operators, const Opsets* model_opsets = nullptr)
      : operators_(operators), model_opsets_(model_opsets) {}

  void import(const proto::Message& opset);
  const std::vector<std::string>& descriptions() const { return descriptions_; }  // "ai.onnx 17"

  // Null for an unknown operator.
  const Operator* find(const Node& node);

 private:
  int64_t version(const std::string& domain) const;

  const OperatorTable& operators_;
  const Opsets* model_opsets_;
  NameIndex domains_;
  Ints versions_;
  std::vector<std::string> descriptions_;
  // Most nodes are of a few types, so answers in the default domain are kept.
  NameIndex types_;
  std::vector<const Operator*> schemas_;
};

}  // namespace netloupe::onnx
