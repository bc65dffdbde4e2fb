// Makes a node's CanonicalOp from its entry in the operator table and its format's lowering.
#pragma once

#include <bitset>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "ops/canonical_op.h"
#include "ops/expression.h"

namespace netloupe::ops {

// An entry's kind and parameters, parsed.
struct ParsedEntry {
  // A null source is given too, and makes the parameter absent.
  void add(Param parameter, const Datum& source);
  bool gives(Param parameter) const { return given[std::to_underlying(parameter)]; }

  Op op = Op::kUnknown;
  std::bitset<128> given;
  std::vector<std::pair<Param, Expression>> parameters;
  // These two have an item for each output.
  std::vector<Expression> types;
  std::vector<std::optional<Expression>> shapes;
  std::vector<std::string_view> weight_attributes;
};

class Canonicalizer {
 public:
  explicit Canonicalizer(Lowering lower) : lower_(lower) {}

  // The node's inputs must have what could be inferred, both in `graph` and in the context's facts.
  CanonicalOp canonicalize(const Graph& graph, const NodeContext& context, size_t output_count);

 private:
  struct KnownEntry {
    ParsedEntry parsed;
    // Those of its latest nodes, for the next ones to share.
    std::vector<std::shared_ptr<const Settings>> recent;
  };

  KnownEntry& entry_for(const Operator* schema);
  std::shared_ptr<const Settings> share_settings(KnownEntry& entry) const;

  Lowering lower_;
  std::map<const Operator*, KnownEntry> entries_;
  Settings settings_;  // Of the node at hand. Its memory is used again for the next.
};

// Keeps only what holds of another call of the same node too.
void widen(CanonicalOp& op, const CanonicalOp& other);

}  // namespace netloupe::ops
