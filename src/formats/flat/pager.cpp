#include "formats/flat/pager.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "io/error.h"

namespace netloupe::flat {
namespace {

using flatbuffers::soffset_t;
using flatbuffers::uoffset_t;
using flatbuffers::voffset_t;

// A table's distance to its vtable, or a vector's length. The position in the file follows it.
constexpr size_t kHeadSize = 4;
constexpr size_t kVtableHeadSize = 2 * sizeof(voffset_t);
// A union's tag is the field before its value.
constexpr size_t kTagDistance = sizeof(voffset_t);

// "Position" is in the file and "place" in the copy.
class Pager {
 public:
  Pager(const Range& file, Schema schema, Budget& budget, std::string_view tolerated)
      : file_(file), schema_(schema), budget_(budget), tolerated_(tolerated) {}

  Bytes run(uint64_t position, const TableType& type) {
    try {
      const size_t root = append(sizeof(uoffset_t), sizeof(uoffset_t));
      link(root, copy_table(position, &type));
    } catch (const Error& error) {
      fail(name_of(type), path_text(), ": ", error.what());
    }
    copy_.resize(used_);
    return std::move(copy_);
  }

 private:
  struct Step {
    const reflection::Field* field;
    int64_t index = -1;
  };

  struct FileTable {
    uint64_t vtable;
    voffset_t vtable_size;
  };

  struct CopiedTable {
    size_t place;
    size_t vtable;
  };

  std::string path_text() const {
    std::string text;
    for (const Step& step : path_) {
      text += cat(".", step.field->name()->string_view());
      if (step.index >= 0) text += cat("[", step.index, "]");
    }
    return text;
  }

  // Appends zeros, and returns their place.
  size_t append(uint64_t size, size_t alignment) {
    const size_t place = (used_ + alignment - 1) & ~(alignment - 1);
    budget_.spend(size);
    limits::kBytesAtOnce.check(place + size);
    used_ = place + static_cast<size_t>(size);
    if (used_ > copy_.size()) copy_.resize(used_ + used_ / 2);
    return place;
  }

  template <class Number>
  void store(size_t place, Number number) {
    std::memcpy(&copy_[place], &number, sizeof number);
  }

  template <class Number>
  Number load(size_t place) const {
    return flatbuffers::ReadScalar<Number>(&copy_[place]);
  }

  void link(size_t slot, size_t target) { store(slot, static_cast<uoffset_t>(target - slot)); }

  // Offsets only point forwards, so a file can't make a cycle.
  uint64_t follow(uint64_t position) const {
    const auto offset = file_.load<uoffset_t>(position, "an offset");
    if (offset == 0) fail("the offset at byte ", hex(file_.file_offset() + position), " is 0");
    return position + offset;
  }

  FileTable open_table(uint64_t position) const {
    const int64_t vtable =
        static_cast<int64_t>(position) - file_.load<soffset_t>(position, "a table");
    const voffset_t size = vtable < 0 ? 0 : file_.load<voffset_t>(vtable, "a table's field list");
    if (position % sizeof(soffset_t) != 0 || size < kVtableHeadSize || size % 2 != 0) {
      fail("there is no table at byte ", hex(file_.file_offset() + position));
    }
    return {static_cast<uint64_t>(vtable), size};
  }

  // A table of unknown type is copied without fields.
  size_t copy_table(uint64_t position, const TableType* type) {
    limits::kNesting.check(path_.size());
    const FileTable table = open_table(position);
    const size_t field_count = type ? type->fields()->size() : 0;
    const size_t vtable_size = kVtableHeadSize + sizeof(voffset_t) * field_count;
    const size_t vtable = append(vtable_size, sizeof(voffset_t));
    const size_t place = append(kHeadSize + sizeof position, kHeadSize);
    // The copy's vtable starts as the file's, and copy_fields() rewrites each entry.
    file_.read(table.vtable, {&copy_[vtable], std::min<size_t>(vtable_size, table.vtable_size)},
               "a table's field list");
    store(vtable, static_cast<voffset_t>(vtable_size));
    store(place, static_cast<soffset_t>(place - vtable));
    store(place + kHeadSize, position);
    if (type) copy_fields(position, *type, {place, vtable});
    return place;
  }

  // A table's own fields must lie together, so what they refer to comes afterwards.
  void copy_fields(uint64_t position, const TableType& type, CopiedTable copied) {
    bool has_children = false;
    for (const reflection::Field* field : *type.fields()) {
      const size_t entry = copied.vtable + field->offset();
      const auto offset = load<voffset_t>(entry);
      store(entry, voffset_t{0});
      if (offset == 0 || field->deprecated()) continue;
      const reflection::BaseType base_type = field->type()->base_type();
      const size_t size = flatbuffers::GetTypeSize(base_type);
      const size_t slot = append(size, size);
      store(entry, static_cast<voffset_t>(slot - copied.place));
      if (flatbuffers::IsScalar(base_type)) {
        file_.read(position + offset, {&copy_[slot], size}, field->name()->string_view());
      } else {
        store(slot, offset);  // For copy_child(), which puts the link in its place.
        has_children = true;
      }
    }
    if (!has_children) return;
    for (const reflection::Field* field : *type.fields()) {
      if (slot_of(copied, field->offset()) == 0) continue;
      if (!flatbuffers::IsScalar(field->type()->base_type())) copy_child(position, *field, copied);
    }
  }

  // 0 if the field is absent.
  size_t slot_of(CopiedTable copied, size_t entry) const {
    const auto offset = load<voffset_t>(copied.vtable + entry);
    return offset == 0 ? 0 : copied.place + offset;
  }

  void copy_child(uint64_t table_position, const reflection::Field& field, CopiedTable copied) {
    const size_t depth = path_.size();
    path_.push_back({&field});
    try {
      const size_t slot = slot_of(copied, field.offset());
      const uint64_t position = follow(table_position + load<voffset_t>(slot));
      link(slot, copy_object(position, field, copied));
    } catch (const Error&) {
      if (field.name()->string_view() != tolerated_) throw;
      store(copied.vtable + field.offset(), voffset_t{0});
    }
    path_.resize(depth);
  }

  size_t copy_object(uint64_t position, const reflection::Field& field, CopiedTable parent) {
    switch (field.type()->base_type()) {
      case reflection::String: return copy_string(position);
      case reflection::Vector: return copy_vector(position, field);
      case reflection::Union: {
        const size_t tag_slot = slot_of(parent, field.offset() - kTagDistance);
        const uint8_t tag = tag_slot == 0 ? 0 : copy_[tag_slot];
        return copy_table(position, schema_.member(schema_.enumeration_of(field), tag));
      }
      default: return copy_table(position, &schema_.table_of(field));
    }
  }

  // Fails unless the file has all the elements.
  uoffset_t length_at(uint64_t position, size_t element_size, std::string_view what) const {
    const auto length = file_.load<uoffset_t>(position, what);
    const uint64_t size = uint64_t{length} * element_size;
    if (!file_.holds(position + kHeadSize, size)) file_.slice(position + kHeadSize, size, what);
    return length;
  }

  size_t copy_string(uint64_t position) {
    const uoffset_t length = length_at(position, 1, "a string");
    const size_t place = append(uint64_t{length} + kHeadSize + 1, kHeadSize);
    store(place, length);
    file_.read(position + kHeadSize, {&copy_[place + kHeadSize], length}, "a string");
    return place;
  }

  size_t copy_vector(uint64_t position, const reflection::Field& field) {
    const reflection::BaseType element = field.type()->element();
    const uoffset_t length = length_at(position, flatbuffers::GetTypeSize(element), "a vector");
    const uint64_t body = position + kHeadSize;
    const bool scalars = flatbuffers::IsScalar(element);
    const uint64_t size = scalars ? sizeof body : uint64_t{length} * sizeof(uoffset_t);
    const size_t place = append(kHeadSize + size, kHeadSize);
    store(place, length);
    if (scalars) {
      store(place + kHeadSize, body);
      return place;
    }
    for (uoffset_t index = 0; index < length; ++index) {
      path_.back().index = index;
      const uint64_t item = follow(body + uint64_t{index} * sizeof(uoffset_t));
      link(place + kHeadSize + (index * sizeof(uoffset_t)),
           element == reflection::String ? copy_string(item)
                                         : copy_table(item, &schema_.table_of(field)));
    }
    return place;
  }

  const Range& file_;
  Schema schema_;
  Budget& budget_;
  std::string_view tolerated_;
  Bytes copy_;
  size_t used_ = 0;
  std::vector<Step> path_;  // After an error, it leads to the fault.
};

}  // namespace

Bytes page_in(const Range& file, uint64_t position, Schema schema, const TableType& type,
              Budget& budget, std::string_view tolerated) {
  return Pager(file, schema, budget, tolerated).run(position, type);
}

uint64_t position_in_file(const void* table_or_vector) {
  uint64_t position = 0;
  std::memcpy(&position, static_cast<const uint8_t*>(table_or_vector) + kHeadSize, sizeof position);
  return position;
}

}  // namespace netloupe::flat
