#include "analysis/search.h"

#include <algorithm>

#include "io/text.h"

namespace netloupe {
namespace {

// Enough for any real name or attribute, and it bounds the index where a file shares long ones.
constexpr size_t kLongestField = 8192;

void append(std::string& field, std::string_view text) {
  if (field.size() < kLongestField) field.append(" ").append(text.substr(0, kLongestField));
}

}  // namespace

struct SearchIndex::Word {
  std::string text;
  std::string at_start;  // With the space that comes before every term.
  Field field = kFieldCount;
};

SearchIndex::SearchIndex(const Model& model) {
  for (GraphId graph_id = 0; graph_id < model.graphs.size(); ++graph_id) {
    const Graph& graph = model.graphs[graph_id];
    for (NodeId id = 0; id < graph.nodes.size(); ++id) add_node(graph, {graph_id, id, true});
    for (ValueId id = 0; id < graph.values.size(); ++id) {
      Fields fields;
      append(fields[kName], graph.values[id].name);
      describe(graph.values[id], true, fields);
      add({graph_id, id, false}, fields);
    }
  }
}

void SearchIndex::describe(const Value& value, bool with_shape, Fields& fields) {
  append(fields[kType], value.type_text());
  if (!with_shape || !value.shape || fields[kShape].size() >= kLongestField) return;
  const std::string shape = shape_text(*value.shape);
  append(fields[kShape], replaced(shape, "×", "x"));
  append(fields[kShape], cat("[", replaced(shape, "×", ","), "]"));
}

void SearchIndex::add_node(const Graph& graph, Match match) {
  const Node& node = graph.nodes[match.id];
  Fields fields;
  append(fields[kName], node.name);
  append(fields[kOperator], node.type);
  append(fields[kOperator], node.label);
  for (const std::string& activation : node.activations) append(fields[kOperator], activation);
  if (!node.device.empty()) append(fields[kAttributes], "device=" + node.device);
  for (const Attribute& attribute : node.attributes) {
    const std::string value = replaced(datum_text(attribute.value, 256), ", ", ",");
    append(fields[kAttributes], cat(attribute.name, "=", value));
  }
  for (const std::string& layer : node.source_layers) append(fields[kAttributes], layer);
  for (const ValueId id : node.results()) {
    if (id != kNone) describe(graph.values[id], true, fields);
  }
  for (const ValueId id : node.operands()) {
    if (id != kNone && graph.values[id].constant) describe(graph.values[id], false, fields);
  }
  add(match, fields);
}

void SearchIndex::add(Match match, const Fields& fields) {
  Item& item = items_.emplace_back(Item{.match = match});
  for (size_t field = 0; field < kFieldCount; ++field) {
    item.text += fields[field];
    item.start[field + 1] = static_cast<uint32_t>(item.text.size());
  }
  item.text = lowercase(item.text);
}

std::string_view SearchIndex::Item::fields(size_t first, size_t end) const {
  return std::string_view(text).substr(start[first], start[end] - start[first]);
}

bool SearchIndex::Item::has(const Word& word) const {
  // Types match from their start, so that "int8" doesn't find "uint8".
  const auto has_type = [&] { return fields(kType, kFieldCount).contains(word.at_start); };
  if (word.field == kType) return has_type();
  if (word.field != kFieldCount) return fields(word.field, word.field + 1).contains(word.text);
  return fields(kName, kType).contains(word.text) || has_type();
}

std::vector<SearchIndex::Word> SearchIndex::parse(std::string_view query) {
  constexpr std::array<std::string_view, kFieldCount> kPrefixes{
      "name:", "op:", "attr:", "shape:", "dtype:"};
  const std::string plain = replaced(replaced(lowercase(query), "×", "x"), ", ", ",");
  std::vector<Word> parsed;
  Field field = kFieldCount;
  for (std::string_view text : words(plain)) {
    for (size_t index = 0; index < kPrefixes.size(); ++index) {
      if (!text.starts_with(kPrefixes[index])) continue;
      field = static_cast<Field>(index);
      text.remove_prefix(kPrefixes[index].size());
      break;
    }
    // In "op: conv" the prefix belongs to the next word.
    if (text.empty()) continue;
    parsed.push_back({std::string(text), cat(" ", text), field});
    field = kFieldCount;
  }
  return parsed;
}

const std::vector<Match>& SearchIndex::find(std::string_view query) {
  if (query == last_query_) return last_matches_;
  last_query_ = query;
  last_matches_.clear();
  const std::vector<Word> wanted = parse(query);
  if (wanted.empty()) return last_matches_;

  std::vector<Match> partial;
  for (const Item& item : items_) {
    if (!std::ranges::all_of(wanted, [&](const Word& word) { return item.has(word); })) continue;
    const bool is_exact = item.fields(kName, kName + 1) == wanted.front().at_start;
    (is_exact ? last_matches_ : partial).push_back(item.match);
  }
  for (const Match& match : partial) last_matches_.push_back(match);
  return last_matches_;
}

}  // namespace netloupe
