#include "formats/lite/flexbuffer.h"

#include <flatbuffers/flexbuffers.h>

#include <algorithm>
#include <utility>

#include "io/error.h"

namespace netloupe::lite {
namespace {

constexpr uint64_t kLongestText = 1 << 16;
constexpr size_t kLongestKey = 256;

// A value's place in a vector, a map or the buffer's end.
struct Slot {
  uint64_t position;
  uint64_t width;
  flexbuffers::Type type;
  uint64_t child_width;  // Of the numbers in what the slot points to.
};

// Every read is checked by the Range, which also refuses positions that have wrapped around.
struct FlexReader {
  const Range& bytes;
  Budget& budget;

  uint64_t load(uint64_t position, uint64_t width) const {
    if (width > sizeof(uint64_t) || !std::has_single_bit(width)) fail("no such width");
    uint64_t number = 0;
    bytes.read(position, {reinterpret_cast<uint8_t*>(&number), static_cast<size_t>(width)}, "data");
    return number;
  }

  Slot slot_at(uint64_t position, uint64_t width, uint64_t type_position) const {
    const uint64_t packed = load(type_position, 1);
    if (packed >> 2 >= flexbuffers::FBT_MAX_TYPE) fail("no such type");
    return {position, width, static_cast<flexbuffers::Type>(packed >> 2), 1U << (packed & 3)};
  }

  uint64_t follow(uint64_t position, uint64_t width) const {
    return position - load(position, width);
  }

  Datum number(flexbuffers::Type type, uint64_t position, uint64_t width) const {
    const uint64_t bits = load(position, width);
    const uint64_t unused = 64 - (8 * width);
    if (type == flexbuffers::FBT_BOOL) return bits != 0;
    if (type == flexbuffers::FBT_INT) return static_cast<int64_t>(bits << unused) >> unused;
    if (type == flexbuffers::FBT_UINT) return bits > INT64_MAX ? Datum(cat(bits)) : Datum(bits);
    if (width == sizeof(double)) return std::bit_cast<double>(bits);
    if (width != sizeof(float)) fail("no such float");
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  }

  std::string key(uint64_t position) const {
    budget.spend(kLongestKey);
    const std::string head = bytes.from(position, "a key").head(kLongestKey);
    const size_t length = head.find('\0');
    if (length == std::string::npos) fail("a key has no end");
    return head.substr(0, length);
  }

  Datum value(const Slot& slot, uint64_t depth) const {
    using namespace flexbuffers;
    limits::kNesting.check(depth);
    budget.spend(sizeof(Attribute));
    if (slot.type == FBT_NULL) return {};
    if (IsInline(slot.type)) return number(slot.type, slot.position, slot.width);

    const uint64_t start = follow(slot.position, slot.width);
    const uint64_t width = slot.child_width;
    if (slot.type == FBT_KEY) return key(start);
    if (slot.type >= FBT_INDIRECT_INT && slot.type <= FBT_INDIRECT_FLOAT) {
      return number(static_cast<Type>(slot.type - FBT_INDIRECT_INT + FBT_INT), start, width);
    }
    if (IsFixedTypedVector(slot.type)) {
      uint8_t count = 0;
      const Type element = ToFixedTypedVectorElementType(slot.type, &count);
      return items({start, width, element, 1}, count, depth);
    }

    const uint64_t count = load(start - width, width);
    const Range content = bytes.slice(start, count, "data");
    if (slot.type == FBT_BLOB) return content;
    if (slot.type == FBT_STRING) return text_or_bytes(content, budget);
    if (slot.type == FBT_MAP) return map(start, width, count, depth);
    if (slot.type == FBT_VECTOR) return items({start, width, FBT_NULL, 1}, count, depth);
    if (!IsTypedVector(slot.type)) fail("no such type");
    const Type element = ToTypedVectorElementType(slot.type);
    // The old vectors of strings don't say how wide their lengths are, but the strings end in NUL.
    return items({start, width, element == FBT_STRING ? FBT_KEY : element, 1}, count, depth);
  }

  // Without a type in `first`, a byte for the type of each item follows the last.
  List items(const Slot& first, uint64_t count, uint64_t depth) const {
    List list;
    Slot slot = first;
    for (uint64_t index = 0; index < count; ++index, slot.position += slot.width) {
      if (first.type == flexbuffers::FBT_NULL) {
        slot = slot_at(slot.position, slot.width, first.position + (count * slot.width) + index);
      }
      list.push_back(value(slot, depth + 1));
    }
    return list;
  }

  // Before a map's values and their count come an offset to its keys, and their width.
  Attributes map(uint64_t start, uint64_t width, uint64_t count, uint64_t depth) const {
    const uint64_t keys = follow(start - (3 * width), width);
    const uint64_t key_width = load(start - (2 * width), width);
    if (load(keys - key_width, key_width) != count) fail("keys and values differ in number");
    Attributes entries;
    for (Datum& item : items({start, width, flexbuffers::FBT_NULL, 1}, count, depth)) {
      add(entries, key(follow(keys + (entries.size() * key_width), key_width)), std::move(item));
    }
    return entries;
  }
};

bool is_control(char character) {
  return static_cast<uint8_t>(character) < ' ' && !std::string_view("\t\n\r").contains(character);
}

}  // namespace

Datum decode_flexbuffer(const Range& bytes, Budget& budget) {
  const FlexReader reader{bytes, budget};
  try {
    const uint64_t type_position = bytes.size() - 2;
    const uint64_t width = reader.load(bytes.size() - 1, 1);
    const Slot root = reader.slot_at(type_position - width, width, type_position);
    if (root.type != flexbuffers::FBT_MAP && root.type != flexbuffers::FBT_VECTOR) return {};
    return reader.value(root, 0);
  } catch (const Error&) {
    return {};
  }
}

Datum text_or_bytes(const Range& bytes, Budget& budget) {
  if (bytes.size() > kLongestText) return bytes;
  budget.spend(bytes.size());
  std::string text = bytes.read_text();
  text.resize(text.find_last_not_of('\0') + 1);
  if (std::ranges::any_of(text, is_control) || valid_utf8(text) != text) return bytes;
  return text;
}

}  // namespace netloupe::lite
