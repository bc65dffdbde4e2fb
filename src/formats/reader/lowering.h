// What a format's lowering works with: one node, its operands, and the operation to complete.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "model/model.h"
#include "ops/op.h"

namespace netloupe {

class NodeLowering {
 public:
  NodeLowering(const Graph& graph, const Node& node, OpSpec& spec)
      : graph_(graph), node_(node), spec_(spec), operands_(node.operands()) {}

 protected:
  // That of the kind as it stands: kPool for "max_pool".
  ops::Op family() const { return family_of(ops::op_named(spec_.kind)); }
  // The caller has checked that there is one at this position.
  const Value& operand(size_t position) const { return graph_.values[operands_[position]]; }
  bool has_operand(size_t position) const {
    return position < operands_.size() && operands_[position] != kNone;
  }
  // -1 if it is unknown, or if there is no such operand.
  int64_t rank(size_t position) const {
    return has_operand(position) && operand(position).shape ? std::ssize(*operand(position).shape)
                                                            : -1;
  }
  // Empty unless all are known.
  Ints sizes(size_t position) const {
    return rank(position) < 0 ? Ints() : sizes_of(*operand(position).shape).value_or(Ints());
  }
  // Attributes; 0 or empty if absent.
  int64_t number(std::string_view name) const { return node_.attribute(name).as_int().value_or(0); }
  std::string_view text(std::string_view name) const { return node_.attribute(name).as_text(); }
  void put(std::string_view name, Datum source) { set(spec_.parameters, name, std::move(source)); }

  const Graph& graph_;
  const Node& node_;
  OpSpec& spec_;
  std::vector<ValueId> operands_;
};

}  // namespace netloupe
