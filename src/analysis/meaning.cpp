#include "analysis/meaning.h"

#include <algorithm>
#include <utility>

namespace netloupe::shapes {

Operation::Operation(Lowering lower, const Graph& graph, const Node& node, const Facts& facts,
                     Symbols& symbols, const CallSite* call_site)
    : sources_{node, call_site, node.operands(), facts, symbols} {
  if (node.schema) meaning_.kind = node.schema->kind;
  if (lower) lower(graph, node, meaning_);
  Argument positions = argument("inputs");
  is_reordered_ = positions.state != Argument::kAbsent;
  positions_ = std::move(positions.terms);
}

Operation::~Operation() = default;

Terms Operation::fail() {
  failed_ = true;
  return {};
}

size_t Operation::operand_count() const {
  return is_reordered_ ? positions_.size() : sources_.inputs.size();
}

int64_t Operation::position(size_t operand) const {
  if (operand >= operand_count()) return -1;
  if (!is_reordered_) return static_cast<int64_t>(operand);
  const double position = positions_[operand].number();
  const bool exists = position >= 0 && position < static_cast<double>(sources_.inputs.size());
  return exists ? static_cast<int64_t>(position) : -1;
}

const Fact& Operation::operand(size_t index) const {
  static const Fact kMissing;
  const Fact* fact = sources_.input(position(index));
  return fact ? *fact : kMissing;
}

const Terms& Operation::shape(size_t index) {
  static const Terms kEmpty;
  const std::optional<Terms>& shape = operand(index).shape;
  failed_ |= !shape;
  return shape ? *shape : kEmpty;
}

const Datum& Operation::source(std::string_view name) const {
  for (const Attribute& lowered : meaning_.parameters) {
    if (lowered.name == name) return lowered.value;
  }
  return node().schema ? node().schema->parameters[name] : find({}, name);
}

Argument Operation::argument(std::string_view name) const {
  const Datum& given = source(name);
  return given.is_null() ? Argument() : sources_.evaluate(given, name);
}

Terms Operation::terms(std::string_view name) {
  Argument given = argument(name);
  if (given.state == Argument::kUnknown || !given.text.empty()) return fail();
  return given.state == Argument::kKnown ? std::move(given.terms) : Terms();
}

Term Operation::term(std::string_view name, Term otherwise) {
  const Argument given = argument(name);
  if (given.state == Argument::kAbsent) return otherwise;
  return given.state == Argument::kKnown && given.terms.size() == 1 ? given.terms[0] : Term();
}

int64_t Operation::integer(std::string_view name, int64_t otherwise) {
  const double number = term(name, static_cast<double>(otherwise)).number();
  if (std::abs(number) < 0x1p53) return static_cast<int64_t>(number);
  fail();
  return otherwise;
}

size_t Operation::checked_axis(const Term& axis, size_t rank) {
  const auto count = static_cast<double>(rank);
  const double place = axis.number() < 0 ? axis.number() + count : axis.number();
  if (place >= 0 && place < count) return static_cast<size_t>(place);
  fail();
  return 0;
}

size_t Operation::axis(std::string_view name, int64_t otherwise, size_t rank) {
  return checked_axis(term(name, static_cast<double>(otherwise)), rank);
}

std::vector<size_t> Operation::axes(std::string_view name, size_t rank) {
  std::vector<size_t> axes;
  for (const Term& axis : terms(name)) axes.push_back(checked_axis(axis, rank));
  return axes;
}

std::vector<NodeId> topological_order(const Graph& graph) {
  std::vector<uint32_t> waiting(graph.nodes.size());
  for (const Value& value : graph.values) {
    if (value.producer == kNone) continue;
    for (const NodeId consumer : value.consumers) ++waiting[consumer];
  }
  std::vector<NodeId> order;
  order.reserve(graph.nodes.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (waiting[id] == 0) order.push_back(id);
  }
  // A node may list one value as several of its outputs.
  std::vector<uint8_t> is_ready(graph.values.size());
  for (size_t next = 0; next < order.size(); ++next) {
    for (const Port& port : graph.nodes[order[next]].outputs) {
      for (const ValueId id : port.values) {
        if (graph.values[id].producer != order[next] || std::exchange(is_ready[id], 1)) continue;
        for (const NodeId consumer : graph.values[id].consumers) {
          if (--waiting[consumer] == 0) order.push_back(consumer);
        }
      }
    }
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    if (waiting[id] != 0) order.push_back(id);
  }
  return order;
}

}  // namespace netloupe::shapes
