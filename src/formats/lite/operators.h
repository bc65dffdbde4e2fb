#pragma once

#include <cstdint>

#include "formats/lite/lite.h"

namespace netloupe::lite {

// In place of a tensor's index, for an optional operand.
inline constexpr int64_t kOmitted = -1;

class OperatorReader {
 public:
  explicit OperatorReader(const File& file);

  // Adds a node to a graph that has its tensors.
  void read(const schema::Operator& stored, GraphBuilder& graph) const;

 private:
  void identify(const schema::OperatorCode& code, Node& node) const;
  void read_options(const schema::Operator& stored, Node& node) const;
  void read_custom_options(const schema::Operator& stored, Node& node) const;
  void link_subgraphs(Node& node) const;
  std::vector<ValueId> read_operands(flat::Scalars indexes, const GraphBuilder& graph,
                                     std::string_view what, Node& node) const;

  const File& file_;
  const reflection::Enum& options_;
  const reflection::Enum& later_options_;
  const reflection::Enum& vendor_options_;
};

}  // namespace netloupe::lite
