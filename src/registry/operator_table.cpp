#include "registry/operator_table.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "io/error.h"
#include "json/parse.h"
#include "registry/entry.h"

namespace netloupe {
namespace {

std::string spelling_free(std::string_view name) {
  std::string key = lowercase(name);
  std::erase(key, '_');
  return key;
}

}  // namespace

void OperatorTable::load(std::string_view json) {
  const Datum table = parse_json(json);
  if (!table.get<List>()) fail("an operator table must be a JSON array of entries");
  for (const Datum& entry : table.items()) {
    const std::string name = entry_name(entry);
    if (name.empty()) fail("entry ", &entry - table.items().data() + 1, " has no \"name\"");
    within([&] { add_entry(name, entry); }, "entry ", in_quotes(name));
  }
}

void OperatorTable::add_entry(const std::string& name, const Datum& entry) {
  const std::string_view domain = entry["domain"].as_text();
  const std::optional<int64_t> since = entry["since"].as_int();

  // An overlay that names no version covers every version, and every domain unless it names one.
  std::vector<const Operator*> covered;
  uint32_t index = base_ && !since ? base_->by_name_.find(spelling_free(name)) : kNone;
  for (; index != kNone; index = base_->earlier_namesakes_[index]) {
    const Operator& old = *base_->entries_[index];
    if (domain.empty() || old.domain == domain)
      covered.push_back(find(old.name, old.domain, old.since));
  }
  for (const Operator* old : covered) {
    Operator known = *old;
    read_entry(entry, known);
    known.name = old->name;
    known.since = old->since;
    append(std::move(known));
  }
  // Under another spelling it may also be a custom operator of that very name.
  if (std::ranges::any_of(covered, [&](const Operator* old) { return old->name == name; })) return;

  // Otherwise an entry builds on the earlier version of itself.
  const Operator* earlier = find(name, domain, since.value_or(INT64_MAX));
  const bool is_same = earlier && earlier->domain == domain && earlier->name == name;
  Operator known = is_same ? *earlier : Operator();
  read_entry(entry, known);
  append(std::move(known));
}

void OperatorTable::append(Operator known) {
  const auto index = static_cast<uint32_t>(entries_.size());
  const std::string key = spelling_free(known.name);
  earlier_namesakes_.push_back(by_name_.find(key));
  by_name_.assign(key, index);
  if (known.number) by_number_.assign(cat(*known.number), index);
  entries_.push_back(std::make_unique<Operator>(std::move(known)));
}

const Operator* OperatorTable::find(std::string_view name, std::string_view domain,
                                    int64_t version) const {
  const auto merit = [&](const Operator& entry) {
    return std::tuple(entry.name == name, entry.domain == domain, entry.since);
  };
  const Operator* best = nullptr;
  uint32_t index = by_name_.find(spelling_free(name));
  for (; index != kNone; index = earlier_namesakes_[index]) {
    const Operator& entry = *entries_[index];
    if (entry.since > version || (!entry.domain.empty() && entry.domain != domain)) continue;
    if (!best || merit(entry) > merit(*best)) best = &entry;
  }
  return best || !base_ ? best : base_->find(name, domain, version);
}

const Operator* OperatorTable::find(int64_t number) const {
  const uint32_t index = by_number_.find(cat(number));
  if (index != kNone) return entries_[index].get();
  return base_ ? base_->find(number) : nullptr;
}

}  // namespace netloupe
