#include "json/writer.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>

#include "io/text.h"

namespace netloupe {
namespace {

constexpr int64_t kLargestSafeInteger = (int64_t{1} << 53) - 1;

}  // namespace

struct JsonWriter::State {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer, rapidjson::UTF8<>, rapidjson::ASCII<>> writer{buffer};
};

JsonWriter::JsonWriter() : state_(std::make_unique<State>()) {}

JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::begin_object() {
  state_->writer.StartObject();
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  state_->writer.EndObject();
  return *this;
}

JsonWriter& JsonWriter::begin_array() {
  state_->writer.StartArray();
  return *this;
}

JsonWriter& JsonWriter::end_array() {
  state_->writer.EndArray();
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) { return value(name); }

JsonWriter& JsonWriter::null() {
  state_->writer.Null();
  return *this;
}

JsonWriter& JsonWriter::value(bool flag) {
  state_->writer.Bool(flag);
  return *this;
}

JsonWriter& JsonWriter::value(int64_t number) {
  const std::string text = cat(number);
  if (number > kLargestSafeInteger || number < -kLargestSafeInteger) return value(text);
  state_->writer.RawValue(text.data(), text.size(), rapidjson::kNumberType);
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  const std::string text = real_text(number);
  if (!std::isfinite(number)) return value(text);
  state_->writer.RawValue(text.data(), text.size(), rapidjson::kNumberType);
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  const std::string valid = valid_utf8(text);
  state_->writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
  return *this;
}

JsonWriter& JsonWriter::value(const Attributes& record) {
  begin_object();
  for (const Attribute& attribute : record) field(printable(attribute.name), attribute.value);
  return end_object();
}

JsonWriter& JsonWriter::value(const Dim& dim) {
  if (dim.is_number()) return value(dim.size);
  return dim.symbol.empty() ? null() : value(dim.symbol);
}

JsonWriter& JsonWriter::value(const Datum& datum) {
  if (const auto* flag = datum.get<bool>()) return value(*flag);
  if (const auto* integer = datum.get<int64_t>()) return value(*integer);
  if (const auto* real = datum.get<double>()) return value(*real);
  if (const auto* text = datum.get<std::string>()) return value(*text);
  if (const auto* ints = datum.get<Ints>()) return value(*ints);
  if (const auto* floats = datum.get<Floats>()) return value(*floats);
  if (const auto* list = datum.get<List>()) return value(*list);
  if (const auto* record = datum.get<Attributes>()) return value(*record);
  if (const auto* bytes = datum.get<Range>()) {
    return begin_object().field("bytes", bytes->size()).end_object();
  }
  if (const auto* tensor = datum.get<TensorPtr>()) {
    begin_object().field("dtype", type_name((*tensor)->type));
    return field("shape", (*tensor)->dims).end_object();
  }
  return null();
}

std::string JsonWriter::take() {
  std::string text(state_->buffer.GetString(), state_->buffer.GetSize());
  state_->buffer.Clear();
  return text;
}

}  // namespace netloupe
