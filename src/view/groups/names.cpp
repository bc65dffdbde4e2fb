#include "view/groups/names.h"

#include <algorithm>

#include "io/text.h"
#include "model/builder.h"

namespace netloupe::view {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSeparators = "/.";
constexpr uint32_t kMostStepsRead = 48;  // Of each run, evenly spread.
constexpr size_t kLongestNumberedName = 256;
constexpr uint32_t kFewestMentions = 2;

// Calls `mention` with each start of the name that ends in a number and is followed by more:
// "model.layers.11" for "model.layers.11.mlp.weight".
void each_numbered_scope(std::string_view name, const auto& mention) {
  name = name.substr(0, std::min(name.find(';'), kLongestNumberedName));
  if (name.starts_with('/')) name.remove_prefix(1);
  for (size_t end = name.find_first_of(kSeparators, 1); end < name.size();
       end = name.find_first_of(kSeparators, end + 1)) {
    // PyTorch tells apart values of one name as "input.4".
    const bool is_last = name.find_first_not_of(kDigits, end + 1) == std::string_view::npos;
    if (kDigits.contains(name[end - 1]) && !is_last) mention(name.substr(0, end));
  }
}

void each_mention(const Graph& graph, const Step& step, const auto& mention) {
  const Node& node = graph.nodes[step.main];
  each_numbered_scope(node.name, mention);
  if (!node.outputs.empty() && !node.outputs[0].values.empty()) {
    each_numbered_scope(graph.values[node.outputs[0].values[0]].name, mention);
  }
  for (const ValueId weight : step.weights(graph))
    each_numbered_scope(graph.values[weight].name, mention);
}

void each_mention(const Graph& graph, const Sequence& sequence, const Run& run,
                  const auto& mention) {
  const uint32_t stride = 1 + run.size() / kMostStepsRead;
  for (uint32_t position = run.begin; position < run.end; position += stride) {
    each_mention(graph, sequence.steps[position], mention);
  }
}

// How often a scope is mentioned, and in which run most.
struct Mentions {
  std::string_view scope;
  uint32_t total = 0;
  uint32_t latest_run = kNone;
  uint32_t in_latest_run = 0;
  uint32_t best_run = kNone;
  uint32_t in_best_run = 0;

  void add(uint32_t run) {
    ++total;
    in_latest_run = run == latest_run ? in_latest_run + 1 : 1;
    latest_run = run;
    if (in_latest_run <= in_best_run) return;
    best_run = run;
    in_best_run = in_latest_run;
  }
};

std::string_view last_numbered_step(std::string_view scope) {
  size_t start = scope.find_last_of(kSeparators);
  if (start != std::string_view::npos && start > 0 && parse_integer(scope.substr(start + 1))) {
    start = scope.find_last_of(kSeparators, start - 1);
  }
  return scope.substr(start + 1);
}

}  // namespace

std::string scope_title(std::string_view scope, std::string_view prefix) {
  const char separator = scope.back();
  scope = scope.substr(prefix.size(), scope.size() - prefix.size() - 1);
  if (separator == '.') return std::string(scope);
  size_t start = scope.rfind('/');
  if (start != std::string_view::npos && start > 0 && parse_integer(scope.substr(start + 1))) {
    start = scope.rfind('/', start - 1);
  }
  return std::string(scope.substr(start + 1));
}

std::vector<std::string> numbered_titles(const Graph& graph, const Sequence& sequence,
                                         const Runs& siblings) {
  NameIndex index;
  std::vector<Mentions> scopes;
  for (uint32_t run = 0; run < siblings.size(); ++run) {
    if (!siblings[run].scope.empty()) continue;
    each_mention(graph, sequence, siblings[run], [&](std::string_view scope) {
      const uint32_t place = index.insert(scope, static_cast<uint32_t>(scopes.size()));
      if (place == scopes.size()) scopes.push_back({scope});
      scopes[place].add(run);
    });
  }

  // A run takes its most mentioned scope, unless another that it holds is nearly as prominent.
  std::vector<const Mentions*> best(siblings.size());
  for (const Mentions& scope : scopes) {
    if (scope.in_best_run < kFewestMentions || 2 * scope.in_best_run <= scope.total) continue;
    const Mentions*& known = best[scope.best_run];
    if (!known || scope.in_best_run > known->in_best_run) known = &scope;
  }
  std::vector<uint32_t> rivals(siblings.size());
  for (const Mentions& scope : scopes) {
    const Mentions* chosen = best[scope.best_run];
    const bool is_rival = chosen && !scope.scope.starts_with(chosen->scope) &&
                          !chosen->scope.starts_with(scope.scope);
    if (is_rival) rivals[scope.best_run] = std::max(rivals[scope.best_run], scope.in_best_run);
  }

  std::vector<std::string> titles(siblings.size());
  for (uint32_t run = 0; run < siblings.size(); ++run) {
    if (!best[run] || 3 * rivals[run] > 2 * best[run]->in_best_run) continue;
    const std::string_view title = last_numbered_step(best[run]->scope);
    if (!stem_of(title).empty()) titles[run] = title;
  }

  // A number that only one block mentions, as in "norm2", doesn't count the blocks.
  std::vector<std::string> counting(titles.size());
  for (size_t run = 1; run < titles.size(); ++run) {
    if (stem_of(titles[run]) != stem_of(titles[run - 1])) continue;
    counting[run - 1] = titles[run - 1];
    counting[run] = titles[run];
  }
  return counting;
}

std::string_view first_numbered_scope(const Graph& graph, const Step& step) {
  std::string_view first;
  each_mention(graph, step, [&](std::string_view scope) {
    if (first.empty()) first = scope;
  });
  return first;
}

std::string_view stem_of(std::string_view title) {
  if (title.empty() || !kDigits.contains(title.back())) return {};
  const std::string_view stem = title.substr(0, title.find_last_not_of(kDigits) + 1);
  return stem.substr(0, stem.find_last_not_of("/._- ") + 1);
}

}  // namespace netloupe::view
