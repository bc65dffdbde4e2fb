// Calls of PyTorch's operators, which ExecuTorch programs and export archives are made of.
// metadata/aten.json describes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/builder.h"
#include "registry/operator_table.h"

namespace netloupe::aten {

// An operator takes tensors and settings alike as arguments. A list such as [batch, 3, -1] has
// both a setting and the values that are computed for it.
struct Argument {
  std::string name;
  Datum setting;
  std::vector<ValueId> values;
};

// The items as plain integers, if all are.
Datum list_setting(List items);

// The entry for "aten::view_copy" and "out": that overload's own, else the operator's, else that
// of the operator whose copying or in-place form it is. Null if there is none.
const Operator* find_operator(const OperatorTable& table, std::string_view name,
                              std::string_view overload);

// The names of an overload's arguments in order, without those that receive its results.
std::vector<std::string> argument_names(const Operator& known, std::string_view overload);

// Adds the node with the schema's inputs first, in order. A number that stands for a tensor, as in
// x * 2, becomes a constant. Other values become further ports, and other settings attributes.
Node& add_call(GraphBuilder& graph, Node node, std::vector<Argument> arguments,
               const std::vector<ValueId>& outputs);

}  // namespace netloupe::aten
