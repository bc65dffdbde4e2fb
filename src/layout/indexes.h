// Small tools for graphs that are held by index in flat arrays.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace netloupe::layout {

using Indexes = std::vector<uint32_t>;

template <typename List>
uint32_t count(const List& list) {
  return static_cast<uint32_t>(list.size());
}

// 0, 1, ..., size - 1.
Indexes first_indexes(uint32_t size);

// Sorts by keys[index], and equal keys by index.
void sort_by_key(std::span<uint32_t> indexes, std::span<const double> keys);

// The indexes of a list, grouped by a key. Each group is in ascending order.
class Groups {
 public:
  Groups() = default;
  // Index i goes into group keys[i], or nowhere if that is kNone.
  Groups(uint32_t group_count, const Indexes& keys);

  template <typename Entry>
  Groups(uint32_t group_count, const std::vector<Entry>& entries, uint32_t Entry::* key) {
    Indexes keys(entries.size());
    for (uint32_t index = 0; index < count(entries); ++index) keys[index] = entries[index].*key;
    *this = Groups(group_count, keys);
  }

  std::span<const uint32_t> operator[](uint32_t group) const {
    return {members_.data() + starts_[group], members_.data() + starts_[group + 1]};
  }

  // Replaces each member m by names[m].
  void rename(const Indexes& names) {
    for (uint32_t& member : members_) member = names[member];
  }

  // The members of all groups, one group after the other.
  Indexes all() && { return std::move(members_); }

 private:
  Indexes starts_;
  Indexes members_;
};

// Union-find. A set goes by one of its members.
class Sets {
 public:
  explicit Sets(uint32_t size) : parents_(first_indexes(size)) {}
  uint32_t find(uint32_t member);
  // The joined set keeps the name that the set of `keeper` had.
  void join(uint32_t keeper, uint32_t other) { parents_[find(other)] = find(keeper); }

 private:
  Indexes parents_;
};

}  // namespace netloupe::layout
