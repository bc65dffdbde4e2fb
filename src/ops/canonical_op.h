// What one node computes, in terms that no format owns. Shape inference makes one for each node and
// keeps them: see canonical_ops() in analysis/infer.h.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"
#include "ops/op.h"
#include "ops/symbolic_dim.h"

namespace netloupe::ops {

// The value of a parameter: numbers or a word.
struct Argument {
  // An absent parameter has its default. An unknown one has none.
  enum State : uint8_t { kAbsent, kUnknown, kKnown };

  bool operator==(const Argument& other) const = default;
  bool has_numbers() const { return state == kKnown && text.empty(); }

  State state = kAbsent;
  SymbolicDims numbers;  // Single ones may be unknown, although their count is known.
  std::string text;
};

struct Operand {
  ValueId value = kNone;  // kNone where an optional one is left out.
  OperandRole role = OperandRole::kData;
};

// What the table says of one output, in place of what the operation's rule would find.
struct DeclaredOutput {
  bool operator==(const DeclaredOutput& other) const = default;

  std::optional<ElementType> type;
  Argument shape;
};

// All of an operation but its operands. Nodes that agree in this share one.
struct Settings {
  bool operator==(const Settings& other) const = default;

  // Those that are not absent.
  std::vector<std::pair<Param, Argument>> arguments;
  std::vector<DeclaredOutput> outputs;  // Empty, or one for each output of the node.
};

// ops/resolved.h gives its parameters in a form that is the same for all formats.
struct CanonicalOp {
  Op family() const { return family_of(op); }

  // kNone if there is no such operand.
  ValueId operand(size_t index) const;
  ValueId operand(OperandRole role) const;
  // kParameter for an input of the node that is no operand.
  OperandRole role_of(ValueId value) const;

  const Argument& argument(Param parameter) const;
  bool has(Param parameter) const { return argument(parameter).state != Argument::kAbsent; }
  std::string_view text(Param parameter) const { return argument(parameter).text; }
  // `otherwise` if it is absent; nothing if it is unknown.
  std::optional<double> number(Param parameter, double otherwise) const;
  // Empty if it is absent; nothing if any of it is unknown.
  std::optional<Ints> integers(Param parameter) const;
  // False if it is absent or unknown.
  bool flag(Param parameter) const { return number(parameter, 0).value_or(0) != 0; }
  const DeclaredOutput& declared_output(size_t index) const;
  bool has_channels_last() const { return text(Param::kLayout).ends_with('C'); }

  Op op = Op::kUnknown;
  // In the operation's order, whatever the file's: data, weight, bias for any convolution.
  std::vector<Operand> operands;
  std::shared_ptr<const Settings> settings;  // Null if there are none.
  uint32_t attribute_weights = 0;            // How many float32 weights it holds in attributes.
};

// Whether a node whose operation is opaque may have weights, and multiply by them.
bool may_be_layer(const Node& node);

}  // namespace netloupe::ops
