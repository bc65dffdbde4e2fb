#include "model/name_index.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "model/model.h"

namespace netloupe {
namespace {

constexpr size_t kFewestSlots = 16;

uint32_t hash_of_name(std::string_view name) {
  return std::max(static_cast<uint32_t>(std::hash<std::string_view>()(name)), 1U);
}

}  // namespace

NameIndex::NameIndex() = default;
NameIndex::NameIndex(NameIndex&& other) noexcept = default;
NameIndex& NameIndex::operator=(NameIndex&& other) noexcept = default;
NameIndex::~NameIndex() = default;

uint32_t NameIndex::find(std::string_view name) const {
  if (slots_.empty()) return kNone;
  const Slot& slot = slots_[place_of(name, hash_of_name(name))];
  return slot.hash == 0 ? kNone : slot.index;
}

uint32_t NameIndex::insert(std::string_view name, uint32_t index) {
  return slot_for(name, index).index;
}

void NameIndex::assign(std::string_view name, uint32_t index) {
  slot_for(name, index).index = index;
}

size_t NameIndex::place_of(std::string_view name, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t place = hash & mask;; place = (place + 1) & mask) {
    const Slot& slot = slots_[place];
    if (slot.hash == 0) return place;
    if (slot.hash == hash && names_.compare(slot.name_start, slot.name_size, name) == 0) {
      return place;
    }
  }
}

NameIndex::Slot& NameIndex::slot_for(std::string_view name, uint32_t index) {
  if (count_ >= slots_.size() / 4 * 3) grow();
  const uint32_t hash = hash_of_name(name);
  Slot& slot = slots_[place_of(name, hash)];
  if (slot.hash == 0) {
    const auto start = static_cast<uint32_t>(names_.size());
    names_ += name;
    slot = {hash, index, start, static_cast<uint32_t>(name.size())};
    ++count_;
  }
  return slot;
}

void NameIndex::grow() {
  const size_t size = std::max(kFewestSlots, 2 * slots_.size());
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
    if (slot.hash == 0) continue;
    size_t place = slot.hash & (size - 1);
    while (slots_[place].hash != 0) place = (place + 1) & (size - 1);
    slots_[place] = slot;
  }
}

}  // namespace netloupe
