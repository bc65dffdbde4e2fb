#include "registry/operator_table.h"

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
    const auto index = static_cast<uint32_t>(entries_.size());
    const std::string name = entry_name(entry);
    if (name.empty()) fail("entry ", &entry - table.items().data() + 1, " has no \"name\"");

    // An entry builds on the earlier version of itself, or on the entry that it overlays.
    const std::string_view domain = entry["domain"].as_text();
    const Operator* covered = find(name, domain, entry["since"].as_int().value_or(INT64_MAX));
    if (covered && !base_ && (covered->domain != domain || covered->name != name))
      covered = nullptr;
    Operator known = covered ? *covered : Operator();
    within([&] { read_entry(entry, known); }, "entry ", quoted(name));

    const std::string key = spelling_free(name);
    earlier_namesakes_.push_back(by_name_.find(key));
    by_name_.assign(key, index);
    if (known.number) by_number_.assign(cat(*known.number), index);
    entries_.push_back(std::make_unique<Operator>(std::move(known)));
  }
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
