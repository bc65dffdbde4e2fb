#include "layout/indexes.h"

#include <algorithm>
#include <numeric>

#include "layout/layout.h"
#include "sort/sort.h"

namespace netloupe::layout {

Indexes first_indexes(uint32_t size) {
  Indexes indexes(size);
  std::iota(indexes.begin(), indexes.end(), 0U);
  return indexes;
}

void sort_by_key(std::span<uint32_t> indexes, std::span<const double> keys) {
  if (indexes.size() < 2) return;
  merge_sort(indexes, [keys](uint32_t one, uint32_t other) {
    return keys[one] != keys[other] ? keys[one] < keys[other] : one < other;
  });
}

Groups::Groups(uint32_t group_count, const Indexes& keys) : starts_(group_count + 1) {
  for (const uint32_t key : keys) {
    if (key != kNone) ++starts_[key];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(starts_.back());
  for (uint32_t index = count(keys); index-- > 0;) {
    if (keys[index] != kNone) members_[--starts_[keys[index]]] = index;
  }
}

uint32_t Sets::find(uint32_t member) {
  while (parents_[member] != member) {
    parents_[member] = parents_[parents_[member]];
    member = parents_[member];
  }
  return member;
}

}  // namespace netloupe::layout
