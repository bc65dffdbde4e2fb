// A node in format-free terms: its kind, operands and parameters, as docs/operators.md has them.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/shapes/source.h"
#include "model/model.h"

namespace netloupe::shapes {

// Asking for something that is unknown or makes no sense doesn't throw. It gives a harmless answer
// and marks the operation as failed, after which its rule's result is thrown away. So a rule asks
// for what it needs, and checks failed() once before it indexes anything.
class Operation {
 public:
  Operation(Lowering lower, const Graph& graph, const Node& node, const Facts& facts,
            Symbols& symbols, const CallSite* call_site = nullptr);
  ~Operation();

  const Node& node() const { return sources_.node; }
  std::string_view kind() const { return meaning_.kind; }
  const Sources& sources() const { return sources_; }
  Symbols& symbols() const { return sources_.symbols; }

  bool failed() const { return failed_; }
  // Returns an empty shape, for a rule to return in turn.
  Terms fail();

  size_t operand_count() const;
  // Its position among the node's inputs; -1 if there is no such operand.
  int64_t position(size_t operand) const;
  // Nothing is known of an operand that is missing.
  const Fact& operand(size_t index) const;
  const Terms& shape(size_t index);

  // Not yet evaluated. Null if neither the table nor the lowering gives it.
  const Datum& source(std::string_view name) const;
  Argument argument(std::string_view name) const;
  bool has(std::string_view name) const { return argument(name).state != Argument::kAbsent; }
  std::string_view text(std::string_view name) const { return argument(name).text; }
  // Empty if absent. Single terms may be unknown.
  Terms terms(std::string_view name);
  Term term(std::string_view name, Term otherwise);
  int64_t integer(std::string_view name, int64_t otherwise);
  bool flag(std::string_view name) { return integer(name, 0) != 0; }
  // These count from 0, and are below the rank unless the operation has failed.
  size_t axis(std::string_view name, int64_t otherwise, size_t rank);
  std::vector<size_t> axes(std::string_view name, size_t rank);
  bool has_channels_last() const { return text("layout").ends_with('C'); }

 private:
  size_t checked_axis(const Term& axis, size_t rank);

  Meaning meaning_;
  Sources sources_;
  Terms positions_;
  bool is_reordered_ = false;
  bool failed_ = false;
};

// Every node once, each after its producers. Those in or behind a cycle come last.
std::vector<NodeId> topological_order(const Graph& graph);

}  // namespace netloupe::shapes
