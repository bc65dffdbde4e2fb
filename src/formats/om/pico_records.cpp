#include "formats/om/pico_records.h"

#include "io/error.h"
#include "io/limits.h"

namespace netloupe::om::pico {

std::string Record::text() const { return Cursor(bytes).padded_text(bytes.size(), "a name"); }

Ints Record::dims() const {
  limits::kRank.check(bytes.size() / sizeof(uint32_t));
  Ints sizes;
  for (Cursor cursor(bytes); !cursor.at_end();) sizes.push_back(cursor.read<uint32_t>("a shape"));
  return sizes;
}

// The top three bits of the tag say what follows: 1 to 3, a number of 1, 2 or 4 bytes; 4 to 6, such
// a length and then the bytes.
Record read_record(Cursor& cursor) {
  constexpr uint32_t kIdBits = 13;
  constexpr uint32_t kWidths = 3;
  const auto tag = cursor.read<uint16_t>("a record");
  const uint32_t form = tag >> kIdBits;
  if (form == 0 || form > 2 * kWidths)
    fail("the record with tag ", hex(tag), " has an unknown form");

  Record record{.id = static_cast<uint16_t>(tag % (1U << kIdBits))};
  const uint32_t width = 1U << ((form - 1) % kWidths);
  cursor.take(width, "a record")
      .read(0, {reinterpret_cast<uint8_t*>(&record.number), width}, "a record");
  if (form > kWidths) record.bytes = cursor.take(record.number, "a record");
  return record;
}

Record find_record(const Range& records, RecordId id) {
  for (Cursor cursor(records); !cursor.at_end();) {
    Record record = read_record(cursor);
    if (record.id == id) return record;
  }
  return {};
}

}  // namespace netloupe::om::pico
