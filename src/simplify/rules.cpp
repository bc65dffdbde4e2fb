// Parses the formulas of rules.h, and matches them against a graph.
#include "simplify/rules.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "io/text.h"
#include "ops/resolved.h"
#include "simplify/patterns.h"

namespace netloupe::simplify {
namespace {

using ops::Op;

struct Term {
  enum Kind : uint8_t { kInput, kNumber, kParameter, kWeight, kOperation, kAnyOf };

  Kind kind = kInput;
  Op op = Op::kUnknown;
  double number = 0;           // Also a clip's upper bound.
  std::string_view name;       // Of a parameter.
  std::vector<Term> children;  // An operation's operands, or the alternatives.
};

// Removes one term from the front of the text.
Term take_term(std::string_view& text) {
  const size_t length = std::min(text.find_first_of("(,)"), text.size());
  const std::string_view word = trim(text.substr(0, length));
  text.remove_prefix(length);

  if (text.starts_with('(')) {
    Term term{.kind = Term::kOperation, .op = ops::op_named(word)};
    if (word == "relu6" || word == "relu1") {
      term.op = Op::kClip;
      term.number = word.back() - '0';
    }
    assert(term.op != Op::kUnknown);
    while (!text.starts_with(')')) {
      text.remove_prefix(1);
      term.children.push_back(take_term(text));
    }
    text.remove_prefix(1);
    return term;
  }
  if (word == "x") return {.kind = Term::kInput};
  if (word == "epsilon" || word == "alpha") return {.kind = Term::kParameter, .name = word};
  if (word == "weight") return {.kind = Term::kWeight};
  if (const auto number = parse_real(word)) return {.kind = Term::kNumber, .number = *number};

  Term alternatives{.kind = Term::kAnyOf};
  for (Part part : kParts) {
    if (part.name == word) alternatives.children.push_back(take_term(part.formula));
  }
  assert(!alternatives.children.empty());
  return alternatives;
}

const std::vector<Term>& rule_terms() {
  static const std::vector<Term> terms = [] {
    std::vector<Term> parsed;
    for (Rule rule : kRules) parsed.push_back(take_term(rule.formula));
    return parsed;
  }();
  return terms;
}

// Wide enough for constants that were rounded to bfloat16.
bool is_about(std::optional<double> found, double expected) {
  return found && std::abs(*found - expected) <= 0.004 * std::abs(expected);
}

class TermMatcher {
 public:
  explicit TermMatcher(const Dataflow& flow) : flow_(flow) {}

  bool match_node(const Term& term, NodeId node) {
    if (node == kNone) return false;
    const ops::CanonicalOp& op = flow_.op(node);
    const bool is_division = term.op == Op::kMul && op.op == Op::kDiv;
    if (op.op != term.op && !is_division) return false;
    if (!is_plain_layer(flow_, node) || !has_only_operands(node, term.children.size()))
      return false;
    if (op.op == Op::kClip &&
        ops::as_activation(op) !=
            ops::Activation{Op::kClip, 0.0F, static_cast<float>(term.number)}) {
      return false;
    }

    const ValueId first = op.operand(size_t{0});
    const ValueId second = op.operand(size_t{1});
    const Term& left = term.children.front();
    const Term& right = term.children.back();
    const auto match_both = [&](ValueId one, ValueId other) {
      return attempt([&] { return match(left, one) && match(right, other); });
    };
    bool matches = false;
    if (term.children.size() == 1) {
      matches = match(left, first);
    } else if (is_division) {
      matches = right.kind == Term::kNumber && is_about(flow_.scalar(second), 1 / right.number) &&
                match(left, first);
    } else {
      const bool commutes = op.op == Op::kAdd || op.op == Op::kMul;
      matches = match_both(first, second) || (commutes && match_both(second, first));
    }
    if (matches && !std::ranges::contains(nodes_, node)) nodes_.push_back(node);
    return matches;
  }

  // Nothing if the nodes' own parameters don't agree.
  std::optional<Pattern> pattern(const Rule& rule) const {
    Pattern pattern{rule.op, rule.label, nodes_, nodes_.back(), {input_}};
    const auto is_telling = [&](NodeId node) { return flow_.op(node).family() == Op::kSame; };
    const auto telling = std::ranges::find_if(nodes_, is_telling);
    pattern.main = telling == nodes_.end() ? pattern.last : *telling;
    if (parameter_) add(pattern.parameters, parameter_name_, *parameter_);
    std::optional<Ints> axes;
    for (const NodeId node : nodes_) {
      const ops::CanonicalOp& op = flow_.op(node);
      if (op.op == Op::kHardSigmoid) {
        pattern.parameters = ops::resolved_parameters(flow_.graph(), op);
      } else if (op.op == Op::kReduceMean) {
        const Ints own = find(ops::resolved_parameters(flow_.graph(), op), "axes").as_ints();
        if (axes && axes != own) return std::nullopt;
        axes = own;
      }
    }
    if (axes && !axes->empty()) add(pattern.parameters, "axis", axes->front());
    return pattern;
  }

 private:
  // Whether whatever else the node takes, such as its axes, is constant.
  bool has_only_operands(NodeId node, size_t count) const {
    const ops::CanonicalOp& op = flow_.op(node);
    if (op.family() == Op::kElementwise && op.operands.size() != count) return false;
    uint32_t variables = 0;
    for (size_t index = 0; index < count; ++index) {
      const ValueId operand = op.operand(index);
      if (operand == kNone) return false;
      if (!flow_.is_constant(operand)) ++variables;
    }
    return variables == flow_.variable_inputs(node);
  }

  // Forgets what a failed try has bound.
  bool attempt(const auto& body) {
    const ValueId input = input_;
    const size_t nodes = nodes_.size();
    if (body()) return true;
    input_ = input;
    nodes_.resize(nodes);
    return false;
  }

  bool match(const Term& term, ValueId value) {
    switch (term.kind) {
      case Term::kInput:
        if (input_ == kNone && flow_.is_data(value)) input_ = value;
        return input_ != kNone && flow_.source(input_) == flow_.source(value);
      case Term::kNumber: return is_about(flow_.scalar(value), term.number);
      case Term::kParameter:
        parameter_name_ = term.name;
        parameter_ = flow_.scalar(value);
        return is_one_constant(value);
      case Term::kWeight: return flow_.is_constant(value);
      case Term::kOperation: return match_node(term, flow_.source_layer(value));
      case Term::kAnyOf:
        return std::ranges::any_of(term.children, [&](const Term& alternative) {
          return attempt([&] { return match(alternative, value); });
        });
    }
    return false;
  }

  bool is_one_constant(ValueId value) const {
    return flow_.is_constant(value) && elements_of(flow_.graph().values[flow_.stored(value)]) == 1;
  }

  const Dataflow& flow_;
  ValueId input_ = kNone;
  std::string_view parameter_name_;  // No formula has two.
  std::optional<double> parameter_;
  std::vector<NodeId> nodes_;  // Each after its operands.
};

}  // namespace

std::optional<Pattern> match_rules(const Dataflow& flow, NodeId last) {
  if (flow.op(last).family() != Op::kElementwise && flow.op(last).op != Op::kClip)
    return std::nullopt;
  const std::vector<Term>& terms = rule_terms();
  for (size_t index = 0; index < terms.size(); ++index) {
    TermMatcher matcher(flow);
    if (matcher.match_node(terms[index], last)) return matcher.pattern(kRules[index]);
  }
  return std::nullopt;
}

}  // namespace netloupe::simplify
