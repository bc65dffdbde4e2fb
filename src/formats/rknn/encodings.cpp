#include "formats/rknn/encodings.h"

#include <cstring>

#include "io/error.h"
#include "io/limits.h"
#include "json/parse.h"

namespace netloupe::rknn {
namespace {

// https://bsonspec.org/spec.html
enum BsonType : uint8_t {
  kEnd = 0,
  kDouble = 1,
  kString = 2,
  kDocument = 3,
  kArray = 4,
  kBoolean = 8,
  kNull = 10,
  kInt32 = 16,
  kInt64 = 18,
};

std::string_view take(std::string_view& bytes, size_t size) {
  if (size > bytes.size()) fail("the BSON ends inside an element");
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <class Number>
Number take_number(std::string_view& bytes) {
  Number number;
  take(bytes, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

Datum array_of(Attributes elements) {
  List items;
  Floats numbers;
  bool all_integers = true;
  for (Attribute& element : elements) {
    if (const std::optional<double> number = element.value.as_float()) numbers.push_back(*number);
    all_integers &= element.value.get<int64_t>() != nullptr;
    items.push_back(std::move(element.value));
  }
  if (numbers.size() < items.size()) return items;
  if (!all_integers) return numbers;
  Ints integers;
  for (const Datum& item : items) integers.push_back(*item.get<int64_t>());
  return integers;
}

Attributes take_document(std::string_view& bytes, uint32_t depth);

Datum take_value(std::string_view& bytes, uint8_t type, uint32_t depth) {
  switch (type) {
    case kDouble: return take_number<double>(bytes);
    case kString: {
      const std::string_view text = take(bytes, take_number<uint32_t>(bytes));
      return text.substr(0, text.find('\0'));
    }
    case kDocument: return take_document(bytes, depth + 1);
    case kArray: return array_of(take_document(bytes, depth + 1));
    case kBoolean: return take_number<uint8_t>(bytes) != 0;
    case kNull: return {};
    case kInt32: return take_number<int32_t>(bytes);
    case kInt64: return take_number<int64_t>(bytes);
    default: fail("the BSON has an element of the unknown type ", type);
  }
}

Attributes take_document(std::string_view& bytes, uint32_t depth) {
  limits::kNesting.check(depth);
  take_number<uint32_t>(bytes);  // The size, which the end mark makes needless.
  Attributes elements;
  for (auto type = take_number<uint8_t>(bytes); type != kEnd; type = take_number<uint8_t>(bytes)) {
    const std::string_view key = take(bytes, bytes.find('\0'));
    take(bytes, 1);
    add(elements, key, take_value(bytes, type, depth));
  }
  return elements;
}

// Moves a quoted Python string from the front of `text` to `json`.
void translate_string(std::string_view& text, std::string& json) {
  const char quote = text.front();
  size_t next = 1;
  json += '"';
  for (; next < text.size() && text[next] != quote; ++next) {
    if (text[next] == '\\' && next + 1 < text.size()) {
      const char escaped = text[++next];
      json += escaped == '\'' ? "'" : escaped == 'x' ? "\\u00" : std::string{'\\', escaped};
    } else {
      if (text[next] == '"') json += '\\';
      json += text[next];
    }
  }
  json += '"';
  text.remove_prefix(std::min(next + 1, text.size()));
}

// Moves one token that JSON spells differently, or else one character.
void translate_token(std::string_view& text, std::string& json) {
  constexpr std::string_view kSpellings[][2] = {
      {"True", "true"}, {"False", "false"}, {"None", "null"}, {"inf", "Infinity"},
      {"nan", "NaN"},   {",)", "]"},        {"(", "["},       {")", "]"}};
  for (const auto& [python, spelling] : kSpellings) {
    if (!text.starts_with(python)) continue;
    json += spelling;
    text.remove_prefix(python.size());
    return;
  }
  json += text.front();
  text.remove_prefix(1);
}

}  // namespace

bool is_bson(std::string_view bytes) {
  const size_t size = bytes.size();
  return size > sizeof(uint32_t) && take_number<uint32_t>(bytes) == size;
}

Datum parse_bson(std::string_view bytes) { return take_document(bytes, 0); }

Datum parse_python_literal(std::string_view text) {
  std::string json;
  while (!text.empty()) {
    if (text.front() == '\'' || text.front() == '"') {
      translate_string(text, json);
    } else {
      translate_token(text, json);
    }
  }
  return parse_json(json);
}

std::string decode_base64(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  uint32_t bits = 0;
  uint32_t bit_count = 0;
  for (const char character : text) {
    const size_t digit = kDigits.find(character);
    if (digit == std::string_view::npos) break;
    bits = bits << 6 | static_cast<uint32_t>(digit);
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes += static_cast<char>(bits >> bit_count);
  }
  return bytes;
}

}  // namespace netloupe::rknn
