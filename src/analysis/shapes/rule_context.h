// What a shape rule works on: a canonical operation, and what is known of its operands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/canonical_op.h"
#include "ops/expression.h"
#include "ops/fact.h"

namespace netloupe::shapes {

using ops::Argument;
using ops::CanonicalOp;
using ops::Fact;
using ops::Facts;
using ops::is_small;
using ops::kMostElements;
using ops::Op;
using ops::Param;
using ops::product;
using ops::SymbolicDim;
using ops::SymbolicDims;
using ops::Symbols;

// Asking for something that is unknown or makes no sense doesn't throw. It gives a harmless answer
// and marks the rule as failed, after which its result is thrown away. So a rule asks for what it
// needs, and checks failed() once before it indexes anything.
class RuleContext {
 public:
  RuleContext(const CanonicalOp& op, const ops::NodeContext& node) : op_(op), node_(node) {}

  const CanonicalOp& op() const { return op_; }
  Symbols& symbols() const { return node_.symbols; }
  const std::vector<SubgraphLink>& subgraphs() const { return node_.node.subgraphs; }
  bool has_fused_activation() const;

  bool failed() const { return failed_; }
  // Returns an empty shape, for a rule to return in turn.
  SymbolicDims fail();
  // Fails because the operands are proven not to fit each other.
  SymbolicDims contradict(std::string message);
  // The same where the output's shape is clear nevertheless.
  void note_contradiction(std::string message);
  void forget_contradiction() { contradiction_.clear(); }
  const std::string& contradiction() const { return contradiction_; }
  // "1×batch×3", for such a message.
  std::string text_of(const SymbolicDims& shape) const;

  size_t operand_count() const { return op_.operands.size(); }
  // Nothing is known of an operand that is missing.
  const Fact& operand(size_t index) const;
  const SymbolicDims& shape(size_t index);
  // The node's inputs in the file's order, which "weights" counts. Null for one that it lacks.
  size_t input_count() const { return node_.inputs.size(); }
  const Fact* input(int64_t position) const { return node_.input(position); }

  const Argument& argument(Param name) const { return op_.argument(name); }
  bool has(Param name) const { return op_.has(name); }
  std::string_view text(Param name) const { return op_.text(name); }
  // Empty if absent. Single ones may be unknown.
  SymbolicDims numbers(Param name);
  SymbolicDim number(Param name, SymbolicDim otherwise) const;
  int64_t integer(Param name, int64_t otherwise);
  bool flag(Param name) { return integer(name, 0) != 0; }
  // These count from 0, and are below the rank unless the rule has failed.
  size_t axis(Param name, int64_t otherwise, size_t rank);
  std::vector<size_t> axes(Param name, size_t rank);

 private:
  size_t checked_axis(const SymbolicDim& axis, size_t rank);

  const CanonicalOp& op_;
  const ops::NodeContext& node_;
  bool failed_ = false;
  std::string contradiction_;
};

}  // namespace netloupe::shapes
