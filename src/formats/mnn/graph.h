// The main graph or a subgraph: ops that refer to tensors by their index in a list of names.
#pragma once

#include <string>
#include <vector>

#include "formats/mnn/weights.h"

namespace netloupe::mnn {

template <class Item>
using Items = flatbuffers::Vector<flatbuffers::Offset<Item>>;

class GraphReader {
 public:
  GraphReader(const Context& context, const NameIndex& subgraphs, GraphBuilder& graph)
      : context_(context), subgraphs_(subgraphs), graph_(graph) {}

  void read(const schema::Net& net);
  void read(const schema::SubGraphProto& subgraph);

 private:
  enum class Omitted : uint8_t { kRefused, kAllowed };  // An omitted operand has the index -1.

  void read_ops(const Items<flatbuffers::String>* names, const Items<schema::Op>* ops,
                const Items<schema::TensorDescribe>* descriptions);
  void read_op(const schema::Op& op);
  void read_input(const schema::Input* input, Value& value);
  void add_weights(const schema::Op& op, Node& node);
  void link_subgraphs(Node& node);
  void describe(const schema::TensorDescribe& description);
  void find_outputs(const Items<flatbuffers::String>& names);
  std::vector<ValueId> values_at(flat::Scalars indexes, std::string_view what,
                                 Omitted omitted = Omitted::kRefused);
  std::vector<bool> used_values() const;

  const Context& context_;
  const NameIndex& subgraphs_;
  GraphBuilder& graph_;
  const Items<flatbuffers::String>* names_ = nullptr;
  // By tensor index. Names that no op touches get no value.
  std::vector<ValueId> values_;
};

}  // namespace netloupe::mnn
