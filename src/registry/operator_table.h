// The operators of one format, from JSON tables. docs/operators.md describes the entries.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "model/builder.h"
#include "model/operator.h"

namespace netloupe {

class OperatorTable {
 public:
  // A table may lie over another, which must outlive it. Its entries then win, and take the keys
  // that they leave out from the entry that they cover.
  explicit OperatorTable(const OperatorTable* base = nullptr) : base_(base) {}

  // Adds the entries of a JSON table. Of two with the same key, the later wins.
  // `check` sees each entry as given, and as it stands with what it inherits.
  using EntryCheck = std::function<void(const Datum& given, const Operator& entry)>;
  void load(std::string_view json, const EntryCheck& check = {});
  // The same for a built-in table, whose text must outlive this. An entry is parsed when it is
  // first looked up.
  void load_on_demand(std::string_view json);

  // The newest entry not above `version`, preferring the domain's own to one without a domain.
  // A name that differs in letter case or underscores (Conv2D, CONV_2D) is a second choice.
  const Operator* find(std::string_view name, std::string_view domain = "",
                       int64_t version = INT64_MAX) const;
  const Operator* find(int64_t number) const;

  bool empty() const { return groups_.empty(); }
  // Whether the entry is this table's, and not its base's.
  bool owns(const Operator& entry) const;
  // All of its own, which parses them.
  std::vector<const Operator*> entries() const;

 private:
  // The entries whose names differ at most in letter case and underscores, earliest first.
  struct Namesakes {
    std::vector<std::unique_ptr<Operator>> parsed;
    std::vector<std::string_view> unparsed;
  };

  // The group of that name, which is made if there is none.
  uint32_t group_for(std::string_view name);
  const Namesakes& parsed_group(uint32_t group) const;
  const Namesakes& namesakes(std::string_view name) const;
  // Lays an entry over the base's of that name. Tells whether one of them is spelt the same.
  bool cover_base(const std::string& name, const Datum& entry, Namesakes& group) const;
  void add_entry(const Datum& entry, Namesakes& group) const;

  const OperatorTable* base_;
  mutable std::vector<Namesakes> groups_;
  NameIndex by_name_;
  NameIndex by_number_;
};

}  // namespace netloupe
