// The parts of a pickled object under the names that a Python programmer would use.
#pragma once

#include <string>
#include <vector>

#include "formats/pytorch/pickle.h"

namespace netloupe::pytorch {

struct Member {
  std::string name;  // Empty for one that only stands in for the object, such as its state.
  ObjectId object;
};

// A list's items, a dictionary's values, or an instance's arguments and attributes.
std::vector<Member> members_of(const Pickle& pickle, ObjectId id, Budget& budget);

// Of an instance: "torch.nn.modules.conv.Conv2d".
std::string class_name(const Pickle& pickle, ObjectId id);

// Objects as numbers, text, lists and records. Past a fixed depth and a fixed total, it gives "…".
class Settings {
 public:
  Settings(const Pickle& pickle, Budget& budget) : pickle_(pickle), budget_(budget) {}

  Datum of(ObjectId id, uint32_t depth = 0);

 private:
  Datum numpy_scalar(ObjectId id) const;

  const Pickle& pickle_;
  Budget& budget_;
  uint32_t count_ = 0;
};

}  // namespace netloupe::pytorch
