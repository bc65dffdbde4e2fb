// Finding nodes and values in all graphs.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"

namespace netloupe {

struct Match {
  GraphId graph;
  uint32_t id;
  bool is_node;
};

// A query's words are ANDed, ignore ASCII case, and match anywhere in a name, an operator, an
// attribute ("name=value") or a shape ("1x3x224" or "1,3,224"), or at the start of an element type.
// A node has the types and shapes of its outputs, and the types of its weights. The prefixes
// "op:", "attr:", "dtype:", "shape:" and "name:" keep a word to one of these.
class SearchIndex {
 public:
  explicit SearchIndex(const Model& model);

  // Exact names first, then in the model's order. The result lasts until the next call.
  const std::vector<Match>& find(std::string_view query);

 private:
  enum Field : uint8_t { kName, kOperator, kAttributes, kShape, kType, kFieldCount };
  using Fields = std::array<std::string, kFieldCount>;
  struct Word;
  struct Item {
    Match match;
    std::string text;                             // All its fields, in lower case.
    std::array<uint32_t, kFieldCount + 1> start;  // Of each in the text.

    std::string_view fields(size_t first, size_t end) const;
    bool has(const Word& word) const;
  };

  static std::vector<Word> parse(std::string_view query);
  static void describe(const Value& value, bool with_shape, Fields& fields);
  void add(Match match, const Fields& fields);
  void add_node(const Graph& graph, Match match);

  std::vector<Item> items_;
  std::string last_query_;
  std::vector<Match> last_matches_;
};

}  // namespace netloupe
