#include "search/index.h"

#include <algorithm>

#include "io/limits.h"
#include "io/text.h"
#include "search/chains.h"

namespace netloupe {
namespace {

using search::Entry;
using search::Word;

constexpr Limit kChainSteps{32, "steps in a chain"};
// No real model has more, and it keeps the list of them quick to search.
constexpr size_t kMostDevices = 64;
constexpr size_t kMostShapes = 256;

void add_shape(Entry& entry, const Value& value) {
  if (!value.shape) return;
  const std::string shape = shape_text(*value.shape);
  entry.add(search::kShape, replaced(shape, "×", "x"));
  entry.add(search::kShape, cat("[", replaced(shape, "×", ","), "]"));
}

Entry value_entry(const Value& value) {
  Entry entry;
  entry.add(search::kName, value.name);
  add_shape(entry, value);
  entry.add(search::kType, value.type_text());
  return entry;
}

Entry node_entry(const Graph& graph, const Node& node) {
  std::vector<ValueId> results = node.results();
  std::erase(results, kNone);
  results.resize(std::min(results.size(), kMostShapes));

  Entry entry;
  // A node without a name is shown by that of its output.
  const bool is_nameless = node.name.empty() && !results.empty();
  entry.add(search::kName, is_nameless ? graph.values[results.front()].name : node.name);
  entry.add(search::kOperator, node.type);
  entry.add(search::kOperator, node.label);
  for (const std::string& activation : node.activations) entry.add(search::kFused, activation);
  if (!node.device.empty()) entry.add(search::kAttributes, "device=" + node.device);
  for (const Attribute& attribute : node.attributes) {
    const std::string value = replaced(datum_text(attribute.value, 256), ", ", ",");
    entry.add(search::kAttributes, cat(attribute.name, "=", value));
  }
  for (const std::string& layer : node.source_layers) entry.add(search::kAttributes, layer);
  for (const ValueId id : results) add_shape(entry, graph.values[id]);
  for (const ValueId id : results) entry.add(search::kType, graph.values[id].type_text());
  for (const ValueId id : node.operands()) {
    if (id == kNone || !graph.values[id].constant) continue;
    entry.add(search::kType, graph.values[id].type_text());
  }
  entry.add(search::kDevice, node.device);
  return entry;
}

}  // namespace

SearchIndex::SearchIndex(const Model& model) : model_(model) {
  for (const Graph& graph : model.graphs) {
    GraphEntries& entries = graphs_.emplace_back();
    for (const Value& value : graph.values) entries.values.push_back(value_entry(value));
    for (const Node& node : graph.nodes) {
      entries.nodes.push_back(node_entry(graph, node));
      const std::string device = lowercase(node.device);
      if (devices_.size() < kMostDevices && std::ranges::count(devices_, device) == 0) {
        devices_.push_back(device);
      }
    }
  }
}

std::vector<Word> SearchIndex::parse(std::string_view query) const {
  std::vector<Word> words = search::parse_words(query);
  for (Word& word : words) {
    // Otherwise "NPU" would find every "input".
    if (!word.field && std::ranges::count(devices_, word.text) > 0) word.field = search::kDevice;
  }
  return words;
}

bool SearchIndex::is_operator(const Word& word) const {
  const std::string inner_term = cat(word.term, "\n");
  for (const GraphEntries& graph : graphs_) {
    for (const Entry& node : graph.nodes) {
      const std::string_view terms = node.terms(search::kOperator, search::kFused);
      if (terms.ends_with(word.term) || terms.contains(inner_term)) return true;
    }
  }
  return false;
}

Matches SearchIndex::find_words(const std::vector<Word>& words) const {
  std::vector<Match> exact;
  std::vector<Match> partial;
  const auto look_in = [&](const std::vector<Entry>& entries, GraphId graph, bool are_nodes) {
    for (uint32_t id = 0; id < entries.size(); ++id) {
      if (!has_all(entries[id], words)) continue;
      const bool is_exact = entries[id].terms(search::kName) == words.front().term;
      (is_exact ? exact : partial).push_back({graph, id, are_nodes});
    }
  };
  for (GraphId graph = 0; graph < graphs_.size(); ++graph) {
    look_in(graphs_[graph].nodes, graph, true);
    look_in(graphs_[graph].values, graph, false);
  }
  exact.insert(exact.end(), partial.begin(), partial.end());
  return {exact, exact};
}

Matches SearchIndex::find_chains(const std::vector<std::string>& steps) const {
  kChainSteps.check(steps.size());
  std::vector<std::vector<Word>> parsed;
  for (const std::string& step : steps) {
    // "Pool" may be any pooling, but where there is an Add, "Add" doesn't mean ConvAdd.
    for (Word& word : parsed.emplace_back(parse(step))) {
      word.must_start_term = !word.field && is_operator(word);
    }
  }
  Matches matches;
  for (GraphId graph = 0; graph < graphs_.size(); ++graph) {
    const auto chains = search::find_chains(model_.graphs[graph], graphs_[graph].nodes, parsed);
    for (const NodeId node : chains.starts) matches.listed.push_back({graph, node, true});
    for (const NodeId node : chains.members) matches.all.push_back({graph, node, true});
  }
  return matches;
}

const Matches& SearchIndex::find(std::string_view query) {
  if (query == last_query_) return last_matches_;
  const std::vector<std::string> steps = search::chain_steps(query);
  Matches matches = steps.empty() ? Matches{} : find_chains(steps);
  // A name may have a ">" in it too.
  if (matches.listed.empty() && !query.contains(" > ")) matches = find_words(parse(query));
  last_query_ = query;
  last_matches_ = std::move(matches);
  return last_matches_;
}

}  // namespace netloupe
