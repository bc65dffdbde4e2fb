// The attribute maps of models, operators and descriptors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/om/container.h"
#include "formats/proto/message.h"

namespace netloupe::om {

// What it takes to read one model's attributes. Newer Ascend tools replace names, and some text
// values, by their positions in lists that the model holds.
struct Dialect {
  ModelBuilder& model;
  Family family;
  Datum names;
  Datum texts;
  Ints is_text;  // By name.
  // In a later model of a file, a name that comes out may be coded again with the first's lists.
  const Dialect* first = nullptr;
};

// A value is converted only when it is asked for, since most are the compiler's business.
class AttributeMap {
 public:
  struct Entry {
    std::string name;
    proto::Message value;          // An AttrDef.
    const Datum* texts = nullptr;  // Set if its integers stand for these.
  };

  AttributeMap(const proto::Message& owner, uint32_t field, const Dialect& dialect,
               uint32_t depth = 0);
  ~AttributeMap();

  // In order of name; the file's order is that of a hash table.
  std::vector<const Entry*> entries() const;
  Datum value(const Entry& entry) const;
  // Both give nothing for a name that isn't there.
  Datum operator[](std::string_view name) const;
  proto::Message stored(std::string_view name) const;

 private:
  const Entry* find(std::string_view name) const;
  Datum item(uint32_t kind, const proto::Field& field) const;
  Datum list(const proto::Message& message) const;
  Datum record(const proto::Message& message) const;
  Datum look_up_texts(const Datum& positions, const Datum& texts) const;

  const Dialect& dialect_;
  uint32_t depth_;
  std::vector<Entry> entries_;
};

}  // namespace netloupe::om
