#include "json/parse.h"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "io/limits.h"

namespace netloupe {
namespace {

Datum packed(List items) {
  Ints ints;
  Floats floats;
  for (const Datum& item : items) {
    if (const auto* integer = item.get<int64_t>()) {
      ints.push_back(*integer);
      floats.push_back(static_cast<double>(*integer));
    } else if (const auto* real = item.get<double>()) {
      floats.push_back(*real);
    } else {
      return items;
    }
  }
  if (items.empty()) return items;
  return ints.size() == items.size() ? Datum(std::move(ints)) : Datum(std::move(floats));
}

// The method names are RapidJSON's.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  Datum take_root() { return std::move(open_.front().items.front()); }

  bool Null() { return append({}); }
  bool Bool(bool flag) { return append(flag); }
  // Numbers arrive as text because RapidJSON's exact conversion would bring tables that the C
  // library already has.
  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (const std::optional<int64_t> integer = parse_integer({text, size})) return append(*integer);
    const std::optional<double> real = parse_real({text, size});
    return real && append(*real);
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return append(std::string(text, size));
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    open_.back().fields.push_back({std::string(text, size)});
    return true;
  }
  bool StartObject() { return open(); }
  bool StartArray() { return open(); }
  bool EndObject(rapidjson::SizeType /*size*/) { return close(std::move(open_.back().fields)); }
  bool EndArray(rapidjson::SizeType /*size*/) {
    return close(packed(std::move(open_.back().items)));
  }

 private:
  struct Container {
    List items;
    Attributes fields;
  };

  bool append(Datum value) {
    Container& parent = open_.back();
    if (parent.fields.empty()) {
      parent.items.push_back(std::move(value));
    } else {
      parent.fields.back().value = std::move(value);
    }
    return true;
  }

  bool open() {
    limits::kNesting.check(open_.size());
    open_.emplace_back();
    return true;
  }

  bool close(Datum value) {
    open_.pop_back();
    return append(std::move(value));
  }

  std::vector<Container> open_{1};
};

}  // namespace

Datum parse_json(std::string_view text) {
  text = without_byte_order_mark(text);
  rapidjson::MemoryStream stream(text.data(), text.size());
  TreeBuilder tree;
  constexpr unsigned kFlags =
      rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, tree);
  if (!result.IsError()) return tree.take_root();

  const std::string_view before = text.substr(0, result.Offset());
  std::string_view cause = rapidjson::GetParseError_En(result.Code());
  if (cause.ends_with(".")) cause.remove_suffix(1);
  fail("invalid JSON at line ", std::ranges::count(before, '\n') + 1, ", column ",
       before.size() - before.rfind('\n'), ": ", cause,
       result.Offset() >= text.size() ? ". The file may be cut short" : "");
}

}  // namespace netloupe
