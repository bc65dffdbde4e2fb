// Names to indexes. Readers use this one map type for their own look-ups too, to keep code small.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace netloupe {

// A hash table with open addressing. std::unordered_map allocates twice for each name, which made
// up a quarter of the time that a large graph took to read.
class NameIndex {
 public:
  NameIndex();
  NameIndex(NameIndex&& other) noexcept;
  NameIndex& operator=(NameIndex&& other) noexcept;
  ~NameIndex();

  uint32_t find(std::string_view name) const;  // kNone if absent.
  // Returns the index that the name has afterwards: the earlier one, if it had one.
  uint32_t insert(std::string_view name, uint32_t index);
  void assign(std::string_view name, uint32_t index);

 private:
  struct Slot {
    uint32_t hash = 0;  // 0 for an empty slot.
    uint32_t index = 0;
    uint32_t name_start = 0;
    uint32_t name_size = 0;
  };

  // The slot that has the name, or else the empty one where it belongs.
  size_t place_of(std::string_view name, uint32_t hash) const;
  // The name's slot, which gets the index if it is new.
  Slot& slot_for(std::string_view name, uint32_t index);
  void grow();

  std::vector<Slot> slots_;  // A power of two, and never full.
  size_t count_ = 0;
  std::string names_;  // One after the other.
};

}  // namespace netloupe
