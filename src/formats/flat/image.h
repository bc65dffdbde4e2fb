// A checked flatbuffer for generated accessors, whose numbers stay in the file.
//
//   const flat::Image image(file, flat::Schema("mnn.bfbs"), model.budget());
//   for (const schema::Op* op : flat::each(image.root<schema::Net>().oplists()))
//     use(flat::text(op->name()), image.ints(op->inputIndexes()));
//
// The image holds no elements of vectors of scalars, however short. Their size() is right, but
// never index or iterate them: ints(), floats() and bytes() get them from the file.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "formats/flat/schema.h"
#include "io/limits.h"
#include "io/range.h"
#include "model/element_type.h"
#include "model/shape.h"

namespace netloupe::flat {

template <class Scalar>
constexpr ElementType element_type() {
  using enum ElementType;
  if constexpr (std::is_enum_v<Scalar>) {
    return element_type<std::underlying_type_t<Scalar>>();
  } else if constexpr (std::is_floating_point_v<Scalar>) {
    return sizeof(Scalar) == 4 ? kFloat32 : kFloat64;
  } else {
    constexpr ElementType kSigned[] = {kInt8, kInt16, kInt32, kInt64};
    constexpr ElementType kUnsigned[] = {kUint8, kUint16, kUint32, kUint64};
    return (std::is_signed_v<Scalar> ? kSigned : kUnsigned)[std::countr_zero(sizeof(Scalar))];
  }
}

// Any vector of scalars that an accessor returns, null included.
struct Scalars {
  template <class Scalar>
  Scalars(const flatbuffers::Vector<Scalar>* vector) : Scalars(vector, element_type<Scalar>()) {}
  Scalars(const void* vector, ElementType type) : vector(vector), type(type) {}

  uint32_t size() const { return vector ? flatbuffers::ReadScalar<uint32_t>(vector) : 0; }

  const void* vector;
  ElementType type;
};

struct ImageOptions {
  std::string_view root;       // The root's table, if it isn't the schema's root_type.
  std::string_view tolerated;  // A field of this name reads as absent if it doesn't parse.
};

class Image {
 public:
  // The flatbuffer starts the range, which may go on after it. The identifier isn't checked.
  // Damage fails with the path to it: "Net.oplists[3].name: a string at byte 0x1f40 needs ...".
  Image(Range file, Schema schema, Budget& budget, ImageOptions options = {});
  Image(Image&& other) noexcept;
  ~Image();

  // Reads one of this image's tables again as another type, which may be of another schema. It
  // serves where the meaning of a field depends on a vendor or a version. A union's value of
  // unknown tag can be read this way too.
  Image reread(const void* table, Schema schema, const TableType& type) const;

  template <class Table>
  const Table& root() const {
    return *flatbuffers::GetRoot<Table>(copy_.data());
  }
  Schema schema() const { return schema_; }
  Budget& budget() const { return budget_; }

  // The elements as a stretch of the file. Reads nothing.
  Range bytes(Scalars scalars) const;
  // These spend the budget. ints() is for integers and enums.
  Ints ints(Scalars scalars) const;
  Floats floats(Scalars scalars) const;

 private:
  Image(Range file, Schema schema, Budget& budget, Bytes copy);
  Bytes read(Scalars scalars) const;

  Range file_;
  Schema schema_;
  Budget& budget_;
  Bytes copy_;
};

// An absent string is empty.
inline std::string_view text(const flatbuffers::String* string) {
  return string ? string->string_view() : std::string_view();
}

// A vector of tables or strings, whose items are never null. An absent one is empty.
template <class Item>
const flatbuffers::Vector<flatbuffers::Offset<Item>>& each(
    const flatbuffers::Vector<flatbuffers::Offset<Item>>* items) {
  static constexpr uint32_t kEmpty[2] = {};
  return items ? *items : *reinterpret_cast<decltype(items)>(kEmpty);
}

// Checks an index from the file: "<what> is 214, but there are only 180 <things>".
template <class Item>
const Item& at(const flatbuffers::Vector<flatbuffers::Offset<Item>>* items, int64_t index,
               std::string_view what, std::string_view things) {
  return *each(items).Get(checked_index(index, each(items).size(), what, things));
}

}  // namespace netloupe::flat
