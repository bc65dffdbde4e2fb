#include "ops/check_entry.h"

#include <algorithm>
#include <numeric>

#include "io/text.h"
#include "ops/expression.h"
#include "ops/op.h"

namespace netloupe::ops {
namespace {

// Any operation may have a fused activation, which takes the last four.
constexpr std::string_view kCommonParameters =
    "operation inputs type outputs output_layout weights weight_count macs constant_shape layout "
    "residual activation alpha beta min max";

size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t at = 1; at < row.size(); ++at) {
      const size_t replacing = diagonal + (letter == right[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replacing, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

// A question that offers the nearest name, if one is near; else a full stop.
std::string suggestion(std::string_view given, const std::vector<std::string_view>& names) {
  const std::string lower = lowercase(given.substr(0, 40));
  std::string_view best;
  size_t least = 2;
  for (const std::string_view name : names) {
    const bool is_abbreviation = lower.size() > 3 && name.starts_with(lower);
    const size_t distance = is_abbreviation ? 1 : edit_distance(lower, name);
    if (distance > least || (distance == least && name.size() <= best.size())) continue;
    best = name;
    least = distance;
  }
  return best.empty() ? "." : cat(". Did you mean \"", best, "\"?");
}

// An entry that leaves the exact operation to a parameter may give those of any in its family.
std::vector<std::string_view> parameters_of(Op op) {
  std::vector<std::string_view> names = words(kCommonParameters);
  for (const OpInfo& each : all_ops()) {
    const bool is_related = each.op == op || each.op == family_of(op) || each.family == op ||
                            (op == Op::kElementwise && each.family == Op::kSame);
    if (!is_related) continue;
    for (const std::string_view name : words(each.parameters)) names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<std::string> entry_problems(std::string_view kind, const Datum& parameters) {
  const Op op = op_named(kind);
  if (op == Op::kUnknown && !kind.empty()) {
    std::vector<std::string_view> kinds;
    for (const OpInfo& each : all_ops().subspan(1)) kinds.push_back(each.name);
    return {cat("there is no kind ", in_quotes(kind), suggestion(kind, kinds))};
  }
  if (!parameters.is_null() && !parameters.get<Attributes>()) {
    return {"\"parameters\" must be an object."};
  }
  std::vector<std::string> problems;
  const std::vector<std::string_view> names = parameters_of(op);
  for (const Attribute& given : parameters.fields()) {
    const Expression source = Expression::parse(given.value, given.name);
    if (!std::ranges::contains(names, given.name)) {
      problems.push_back(cat(kind.empty() ? "an entry without a kind" : in_quotes(kind),
                             " has no parameter ", in_quotes(given.name),
                             suggestion(given.name, names)));
    } else if (!source.malformed_part().empty()) {
      problems.push_back(cat("in ", in_quotes(given.name), ", ", in_quotes(source.malformed_part()),
                             " can't be read."));
    }
  }
  return problems;
}

}  // namespace netloupe::ops
