// The operators of one format, from JSON tables. docs/operators.md describes the entries.
#pragma once

#include <cstdint>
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
  void load(std::string_view json);

  // The newest entry not above `version`, preferring the domain's own to one without a domain.
  // A name that differs in letter case or underscores (Conv2D, CONV_2D) is a second choice.
  const Operator* find(std::string_view name, std::string_view domain = "",
                       int64_t version = INT64_MAX) const;
  const Operator* find(int64_t number) const;

  const std::vector<std::unique_ptr<Operator>>& entries() const { return entries_; }

 private:
  void add_entry(const std::string& name, const Datum& entry);
  void append(Operator known);

  const OperatorTable* base_;
  std::vector<std::unique_ptr<Operator>> entries_;
  std::vector<uint32_t> earlier_namesakes_;  // Per entry; a chain that ends in kNone.
  NameIndex by_name_;
  NameIndex by_number_;
};

}  // namespace netloupe
