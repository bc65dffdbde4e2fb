#include "view/groups/scopes.h"

#include <algorithm>

#include "model/builder.h"

namespace netloupe::view {
namespace {

constexpr size_t kLongestScopedName = 1024;
constexpr uint32_t kFewestNodes = 2;
// What a node adds to, or takes from, a scope's claim on a run.
constexpr int64_t kOwnGain = 8;
constexpr int64_t kStrangerCost = 8;
constexpr int64_t kUnscopedCost = 1;

std::string_view scoped_name(const Graph& graph, const Node& node) {
  std::string_view name = node.name;
  // Many formats name only values, and some exporters put the scope only there.
  if (!name.contains('/') && !node.outputs.empty() && !node.outputs[0].values.empty()) {
    const std::string_view output = graph.values[node.outputs[0].values[0]].name;
    if (name.empty() || output.contains('/')) name = output;
  }
  // TensorFlow Lite lists the names of fused layers with semicolons.
  name = name.substr(0, std::min(name.find(';'), kLongestScopedName));
  return name.starts_with('/') ? name.substr(1) : name;
}

// The name up to and including the separator after the prefix; empty if there is no deeper scope.
std::string_view next_scope(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return {};
  const char separator = name.contains('/') ? '/' : '.';
  size_t end = name.find(separator, prefix.size() + 1);
  // In "layers.3.mlp" the number belongs to "layers".
  if (separator == '.' && end < name.size() - 1 && name[end + 1] >= '0' && name[end + 1] <= '9') {
    end = name.find(separator, end + 1);
  }
  return end == std::string_view::npos ? std::string_view() : name.substr(0, end + 1);
}

// Kadane's maximum-sum run, kept for every scope at once.
struct Claim {
  std::string_view scope;
  int64_t score = 0;
  uint32_t begin = 0;
  int64_t cost_so_far = 0;  // Of all nodes up to its latest one.
  int64_t best_score = 0;
  uint32_t best_begin = 0;
  uint32_t best_end = 0;

  void extend(uint32_t position, int64_t cost_before) {
    score -= cost_before - cost_so_far;
    if (score <= 0) {
      score = 0;
      begin = position;
    }
    score += kOwnGain;
    cost_so_far = cost_before + kStrangerCost;
    if (score <= best_score) return;
    best_score = score;
    best_begin = begin;
    best_end = position + 1;
  }
};

}  // namespace

Scopes::Scopes(const Graph& graph, const Sequence& sequence) {
  names_.reserve(sequence.steps.size());
  for (const Step& step : sequence.steps)
    names_.push_back(scoped_name(graph, graph.nodes[step.main]));
}

std::vector<Run> Scopes::below(std::string_view prefix, const Run& within) const {
  NameIndex index;
  std::vector<Claim> claims;
  int64_t cost = 0;
  for (uint32_t position = within.begin; position < within.end; ++position) {
    const std::string_view scope = next_scope(names_[position], prefix);
    if (scope.empty()) {
      cost += kUnscopedCost;
      continue;
    }
    const uint32_t claim = index.insert(scope, static_cast<uint32_t>(claims.size()));
    if (claim == claims.size()) claims.push_back({.scope = scope});
    claims[claim].extend(position, cost);
    cost += kStrangerCost;
  }

  // No two claims begin at one node. Where they overlap, the earlier keeps what they share.
  std::vector<uint32_t> beginning_at(within.size(), kNone);
  for (uint32_t claim = 0; claim < claims.size(); ++claim) {
    beginning_at[claims[claim].best_begin - within.begin] = claim;
  }
  std::vector<Run> runs;
  uint32_t taken = within.begin;
  for (const uint32_t claim : beginning_at) {
    if (claim == kNone) continue;
    const uint32_t begin = std::max(taken, claims[claim].best_begin);
    if (claims[claim].best_end < begin + kFewestNodes) continue;
    taken = claims[claim].best_end;
    runs.push_back({begin, taken, std::string(claims[claim].scope)});
  }
  return runs;
}

}  // namespace netloupe::view
