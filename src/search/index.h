// Finding nodes and values in all graphs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"
#include "search/query.h"

namespace netloupe {

struct Match {
  GraphId graph;
  uint32_t id;
  bool is_node;
};

struct Matches {
  // Exact names first, then in the model's order. A chain is listed by its first node.
  std::vector<Match> listed;
  // The same, with all the nodes of each chain.
  std::vector<Match> all;
};

// A query's words are ANDed, ignore ASCII case, and match anywhere in a name, an operator, an
// attribute ("name=value") or a shape ("1x3x224" or "1,3,224"), or at the start of an element type
// or a device. A node has the types and shapes of its outputs, and the types of its weights.
class SearchIndex {
 public:
  explicit SearchIndex(const Model& model);

  // The result lasts until the next call.
  const Matches& find(std::string_view query);

 private:
  struct GraphEntries {
    std::vector<search::Entry> nodes, values;
  };

  std::vector<search::Word> parse(std::string_view query) const;
  bool is_operator(const search::Word& word) const;
  Matches find_words(const std::vector<search::Word>& words) const;
  Matches find_chains(const std::vector<std::string>& steps) const;

  const Model& model_;
  std::vector<GraphEntries> graphs_;
  std::vector<std::string> devices_;  // In lower case.
  std::string last_query_;
  Matches last_matches_;
};

}  // namespace netloupe
