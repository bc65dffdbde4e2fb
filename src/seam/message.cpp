#include "seam/message.h"

#include <algorithm>
#include <cmath>

#include "io/error.h"

namespace netloupe::seam {
namespace {

[[noreturn]] void refuse(const Datum& json, std::string_view expected) {
  fail("found ", in_quotes(datum_text(json)), ", but expected ", expected);
}

}  // namespace

void ReplyWriter::buffer(std::string_view array_type, std::span<const std::byte> bytes) {
  json.begin_object().field("$buffer", buffers.size()).end_object();
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  buffers.push_back({array_type, Bytes(first, first + bytes.size())});
}

Reply ReplyWriter::take() { return {json.take(), std::move(buffers)}; }

std::string Names::next() {
  const std::string_view name = rest_.substr(0, rest_.find(','));
  rest_.remove_prefix(std::min(name.size() + 1, rest_.size()));
  std::string camel_case;
  bool starts_word = false;
  for (const char letter : name) {
    if (letter != '_' && letter != ' ') {
      camel_case += starts_word && letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    starts_word = letter == '_';
  }
  return camel_case;
}

void Names::write_next(ReplyWriter& out) { out.json.key(next()); }

const Datum& Names::find_next(std::span<const Attribute> fields) { return find(fields, next()); }

bool read_flag(const Datum& json) {
  const std::optional<int64_t> number = json.as_int();
  if (!number) refuse(json, "true or false");
  return *number != 0;
}

double read_real(const Datum& json) {
  const std::optional<double> number = json.as_float();
  if (!number) refuse(json, "a number");
  return *number;
}

int64_t read_integer(const Datum& json, int64_t lowest, int64_t highest) {
  std::optional<int64_t> number = json.as_int();
  // JavaScript has no integers of its own, so a caller's arithmetic may leave a fraction.
  if (!number) number = Datum(std::trunc(read_real(json))).as_int();
  if (!number || *number < lowest || *number > highest) {
    refuse(json, cat("a number from ", lowest, " to ", highest));
  }
  return *number;
}

std::string_view read_text(const Datum& json) {
  const auto* text = json.get<std::string>();
  if (!text) refuse(json, "text");
  return *text;
}

size_t read_choice(const Datum& json, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, json.as_text());
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  std::string expected = "one of";
  for (const std::string_view choice : choices) expected += cat(" ", in_quotes(choice));
  refuse(json, expected);
}

List read_list(const Datum& json) {
  if (const auto* list = json.get<List>()) return *list;
  if (const auto* ints = json.get<Ints>()) return {ints->begin(), ints->end()};
  if (const auto* floats = json.get<Floats>()) return {floats->begin(), floats->end()};
  refuse(json, "a list");
}

std::span<const Attribute> read_fields(const Datum& json) {
  const auto* fields = json.get<Attributes>();
  if (!fields) refuse(json, "an object");
  return *fields;
}

}  // namespace netloupe::seam
