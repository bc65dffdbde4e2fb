// What a format's lowering works with: one node, its operands, and the meaning to complete.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "model/model.h"

namespace netloupe {

class NodeLowering {
 public:
  NodeLowering(const Graph& graph, const Node& node, Meaning& meaning)
      : graph_(graph), node_(node), meaning_(meaning), operands_(node.operands()) {}

 protected:
  // The caller has checked that there is one at this position.
  const Value& operand(size_t position) const { return graph_.values[operands_[position]]; }
  // Attributes; 0 or empty if absent.
  int64_t number(std::string_view name) const { return node_.attribute(name).as_int().value_or(0); }
  std::string_view text(std::string_view name) const { return node_.attribute(name).as_text(); }
  void put(std::string_view name, Datum source) {
    set(meaning_.parameters, name, std::move(source));
  }

  const Graph& graph_;
  const Node& node_;
  Meaning& meaning_;
  std::vector<ValueId> operands_;
};

}  // namespace netloupe
