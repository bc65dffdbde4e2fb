// The words of a query, and the text that they are matched against. docs/viewer.md has examples.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/pattern.h"

namespace netloupe::search {

// A word without a prefix looks in all of them. Their order lets it do so in one pass.
enum Field : uint8_t { kName, kOperator, kFused, kAttributes, kShape, kType, kDevice, kFieldCount };

// What can be found of one node, value or group: its terms in lower case, each after a line break.
class Entry {
 public:
  // Fields must come in their order.
  void add(Field field, std::string_view term);
  // The terms of the fields from `first` to `last`.
  std::string_view terms(Field first, Field last) const;
  std::string_view terms(Field field) const { return terms(field, field); }

 private:
  std::string text_;
  std::array<uint32_t, kFieldCount> ends_{};
};

struct Word {
  std::string text;            // In lower case.
  std::string term;            // The text after a line break, as a term starts.
  std::optional<Field> field;  // From a prefix such as "op:".
  Pattern pattern;             // Set if the word can also be read as a regular expression.
  bool must_start_term = false;

  bool is_in(std::string_view terms) const;
  bool matches(const Entry& entry) const;
};

// False if there are no words.
bool has_all(const Entry& entry, const std::vector<Word>& words);

// Fails for a word between slashes that is no valid regular expression.
std::vector<Word> parse_words(std::string_view query);

// The steps of "Conv > Relu", or none if the query is no chain.
std::vector<std::string> chain_steps(std::string_view query);

}  // namespace netloupe::search
