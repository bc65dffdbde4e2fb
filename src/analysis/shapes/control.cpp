// Operations that run subgraphs.
#include <algorithm>
#include <utility>

#include "analysis/shapes/rules.h"

namespace netloupe::shapes {
namespace {

Facts operands_from(const RuleContext& context, size_t first) {
  Facts operands;
  for (size_t index = first; index < context.operand_count(); ++index) {
    operands.push_back(context.operand(index));
  }
  return operands;
}

// Which of a body's arguments are carried, and where among its results they come back.
struct Carried {
  size_t first_argument;
  size_t first_result;
  size_t count;
};

// Widens the carried arguments until they hold for every iteration of the loop. Returns the body's
// results for them.
Facts settle(RuleContext& context, Findings& findings, Facts& arguments, const Carried& carried) {
  constexpr int kMostRounds = 4;
  for (Fact& argument : arguments) argument.forget_elements();
  for (int round = 1;; ++round) {
    Facts results = findings.caller->call(context.subgraphs().size() - 1, arguments);
    results.resize(std::max(results.size(), carried.first_result + carried.count));
    bool widened = false;
    for (size_t index = 0; index < carried.count; ++index) {
      widened |=
          arguments[carried.first_argument + index].widen(results[carried.first_result + index]);
    }
    if (!widened) return results;
    if (round == kMostRounds) arguments = Facts(arguments.size());
  }
}

// The loop's outputs: what it carries, then each turn's other results stacked.
SymbolicDims finish_loop(RuleContext& context, Findings& findings, Facts arguments,
                         const Carried& carried, const SymbolicDim& iterations) {
  if (context.subgraphs().empty()) return context.fail();
  Facts results = settle(context, findings, arguments, carried);
  for (size_t index = 0; index < carried.count; ++index) {
    findings.outputs.push_back(arguments[carried.first_argument + index]);
  }
  for (size_t index = carried.first_result + carried.count; index < results.size(); ++index) {
    Fact& stacked = findings.outputs.emplace_back(std::move(results[index]));
    stacked.forget_elements();
    if (stacked.shape) stacked.shape->insert(stacked.shape->begin(), iterations);
  }
  // A condition sees the same values as the body.
  for (size_t link = 0; link + 1 < context.subgraphs().size(); ++link) {
    findings.caller->call(link, arguments);
  }
  return context.fail();
}

}  // namespace

// These rules have no shape that all outputs share, so each ends by failing.

SymbolicDims call(RuleContext& context, Findings& findings) {
  if (!context.subgraphs().empty()) {
    findings.outputs = findings.caller->call(0, operands_from(context, 0));
  }
  return context.fail();
}

SymbolicDims branch(RuleContext& context, Findings& findings) {
  const std::vector<SubgraphLink>& links = context.subgraphs();
  const Facts arguments = operands_from(context, 1);
  const SymbolicDims* condition = context.operand(0).elements();
  const bool is_decided = condition && condition->size() == 1 && condition->front().is_number();
  const std::string_view untaken = is_decided && condition->front() == 0 ? "then" : "else";
  bool is_first = true;
  for (size_t link = 0; link < links.size(); ++link) {
    Facts results = findings.caller->call(link, arguments);
    if (is_decided && links[link].role.starts_with(untaken)) continue;
    results.resize(findings.output_count);
    if (std::exchange(is_first, false)) {
      findings.outputs = std::move(results);
      continue;
    }
    for (size_t index = 0; index < results.size(); ++index) {
      findings.outputs[index].widen(results[index]);
    }
  }
  return context.fail();
}

SymbolicDims while_loop(RuleContext& context, Findings& findings) {
  return finish_loop(context, findings, operands_from(context, 0), {0, 0, context.operand_count()},
                     {});
}

SymbolicDims counted_loop(RuleContext& context, Findings& findings) {
  Facts arguments = operands_from(context, 0);
  if (arguments.size() < 2) return context.fail();
  // The body gets the turn's number and the condition, whose ranks are its own affair.
  arguments[0] = arguments[1] = Fact();
  arguments[0].type = ElementType::kInt64;
  arguments[1].type = ElementType::kBool;
  const Carried carried{2, 1, arguments.size() - 2};
  return finish_loop(context, findings, std::move(arguments), carried, {});
}

SymbolicDims scan(RuleContext& context, Findings& findings) {
  Facts arguments = operands_from(context, 0);
  const int64_t sequences = context.integer(Param::kSequences, 0);
  if (sequences < 1 || sequences > std::ssize(arguments)) return context.fail();
  const size_t states = arguments.size() - static_cast<size_t>(sequences);
  SymbolicDim iterations;
  for (Fact& sequence : std::span(arguments).subspan(states)) {
    if (!sequence.shape) continue;
    if (sequence.shape->empty()) return context.fail();
    iterations = sequence.shape->front();
    sequence.shape->erase(sequence.shape->begin());
  }
  return finish_loop(context, findings, std::move(arguments), {0, 0, states}, iterations);
}

}  // namespace netloupe::shapes
