#include "registry/operator_table.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include "io/error.h"
#include "json/parse.h"
#include "registry/entry.h"
#include "registry/table_index.h"

namespace netloupe {
namespace {

std::string spelling_free(std::string_view name) {
  std::string key = lowercase(name);
  std::erase(key, '_');
  return key;
}

const Operator* best_of(const std::vector<std::unique_ptr<Operator>>& entries,
                        std::string_view name, std::string_view domain, int64_t version) {
  const auto merit = [&](const Operator& entry) {
    return std::tuple(entry.name == name, entry.domain == domain, entry.since);
  };
  const Operator* best = nullptr;
  for (const std::unique_ptr<Operator>& entry : entries) {
    if (entry->since > version || (!entry->domain.empty() && entry->domain != domain)) continue;
    if (!best || merit(*entry) >= merit(*best)) best = entry.get();
  }
  return best;
}

}  // namespace

void OperatorTable::load(std::string_view json, const EntryCheck& check) {
  const Datum table = parse_json(json);
  if (!table.get<List>()) fail("an operator table must be a JSON array of entries");
  for (const Datum& entry : table.items()) {
    const std::string name = entry_name(entry);
    if (name.empty()) fail("entry ", &entry - table.items().data() + 1, " has no \"name\"");
    const uint32_t group = group_for(name);
    const size_t known = parsed_group(group).parsed.size();
    within([&] { add_entry(entry, groups_[group]); }, "entry ", in_quotes(name));
    for (const auto& added : std::span(groups_[group].parsed).subspan(known)) {
      if (added->number) by_number_.assign(cat(*added->number), group);
    }
    if (check) check(entry, *groups_[group].parsed[known]);
  }
}

void OperatorTable::load_on_demand(std::string_view json) {
  for (const IndexedEntry& entry : index_table(json)) {
    const uint32_t group = group_for(entry.name);
    groups_[group].unparsed.push_back(entry.json);
    if (!entry.number.empty()) by_number_.assign(entry.number, group);
  }
}

uint32_t OperatorTable::group_for(std::string_view name) {
  const uint32_t group =
      by_name_.insert(spelling_free(name), static_cast<uint32_t>(groups_.size()));
  if (group == groups_.size()) groups_.emplace_back();
  return group;
}

const OperatorTable::Namesakes& OperatorTable::parsed_group(uint32_t group) const {
  static const Namesakes kEmpty;
  if (group == kNone) return kEmpty;
  for (const std::string_view json : std::exchange(groups_[group].unparsed, {})) {
    add_entry(parse_json(json), groups_[group]);
  }
  return groups_[group];
}

const OperatorTable::Namesakes& OperatorTable::namesakes(std::string_view name) const {
  return parsed_group(empty() ? kNone : by_name_.find(spelling_free(name)));
}

// An overlay that names no version covers every version, and every domain unless it names one.
bool OperatorTable::cover_base(const std::string& name, const Datum& entry,
                               Namesakes& group) const {
  if (!base_ || entry["since"].as_int()) return false;
  const std::string_view domain = entry["domain"].as_text();
  std::vector<const Operator*> covered;
  for (const std::unique_ptr<Operator>& old : base_->namesakes(name).parsed) {
    if (domain.empty() || old->domain == domain) {
      covered.push_back(find(old->name, old->domain, old->since));
    }
  }
  for (const Operator* old : covered) {
    auto known = std::make_unique<Operator>(*old);
    read_entry(entry, *known);
    known->name = old->name;
    known->since = old->since;
    group.parsed.push_back(std::move(known));
  }
  return std::ranges::any_of(
      covered, [&](const Operator* old) { return old->name == name && old->domain == domain; });
}

void OperatorTable::add_entry(const Datum& entry, Namesakes& group) const {
  const std::string name = entry_name(entry);
  // Under another spelling or domain it may also be a custom operator of that very name.
  if (cover_base(name, entry, group)) return;

  // Otherwise an entry builds on the earlier version of itself.
  const std::string_view domain = entry["domain"].as_text();
  const Operator* earlier = find(name, domain, entry["since"].as_int().value_or(INT64_MAX));
  const bool is_same = earlier && earlier->domain == domain && earlier->name == name;
  auto known = std::make_unique<Operator>(is_same ? *earlier : Operator());
  read_entry(entry, *known);
  group.parsed.push_back(std::move(known));
}

const Operator* OperatorTable::find(std::string_view name, std::string_view domain,
                                    int64_t version) const {
  const Operator* best = best_of(namesakes(name).parsed, name, domain, version);
  return best || !base_ ? best : base_->find(name, domain, version);
}

const Operator* OperatorTable::find(int64_t number) const {
  for (const auto& entry : std::views::reverse(parsed_group(by_number_.find(cat(number))).parsed)) {
    if (entry->number == number) return entry.get();
  }
  return base_ ? base_->find(number) : nullptr;
}

bool OperatorTable::owns(const Operator& entry) const {
  return std::ranges::contains(namesakes(entry.name).parsed, &entry,
                               &std::unique_ptr<Operator>::get);
}

std::vector<const Operator*> OperatorTable::entries() const {
  std::vector<const Operator*> all;
  for (uint32_t group = 0; group < groups_.size(); ++group) {
    for (const auto& entry : parsed_group(group).parsed) all.push_back(entry.get());
  }
  return all;
}

}  // namespace netloupe
