// Python's pickles as inert data: https://docs.python.org/3/library/pickle.html
//
// A pickle is a program for a stack machine, which can import and call any Python function. Here
// an import gives only a name, and a call only a record of what was to be called with what.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/limits.h"
#include "io/range.h"
#include "model/builder.h"

namespace netloupe::pytorch {

using ObjectId = uint32_t;

// Objects refer to each other by index. They may be shared, and may contain themselves.
struct Object {
  enum Kind : uint8_t {
    kPlain,     // None, a bool, a number, text or bytes, in `value`.
    kSequence,  // A tuple, a list or a set.
    kDict,
    kGlobal,      // An imported name, in `value`: "torch.FloatStorage".
    kCall,        // The result of calling `callee` with `items`.
    kPersistent,  // Something kept outside the pickle. Its one item says what.
  };

  Kind kind = kPlain;
  ObjectId callee = kNone;
  ObjectId state = kNone;  // What __setstate__ would get.
  Datum value;
  std::vector<ObjectId> items;
  std::vector<ObjectId> entries;   // Keys and values in turn. A call's result can have them too.
  std::vector<ObjectId> appended;  // To a call's result.
};

struct Pickle {
  // kNone gives None, so that look-ups chain.
  const Object& operator[](ObjectId id) const;
  // kNone past the end.
  ObjectId item(ObjectId id, size_t index) const;
  // The value under a key that is text; kNone if there is none.
  ObjectId entry(ObjectId id, std::string_view key) const;
  // The name of a global; empty for any other object.
  std::string_view global_name(ObjectId id) const;

  std::vector<Object> objects;
  ObjectId root = kNone;
};

// The globals that loading would import, each once, in the order of their first use.
class Imports {
 public:
  void add(const std::string& name);
  const std::vector<std::string>& names() const { return names_; }

 private:
  NameIndex known_;
  std::vector<std::string> names_;
};

// Reads up to the end of one pickle. If it fails, `imports` has those that came before the damage,
// which Python would have carried out by then.
Pickle read_pickle(Cursor& cursor, Imports& imports, Budget& budget);

}  // namespace netloupe::pytorch
