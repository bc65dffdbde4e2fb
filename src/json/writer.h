#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "model/datum.h"

namespace netloupe {

// Writes JSON in pure ASCII, so that no name in it can act on a terminal. Text that isn't UTF-8 is
// mended. NaN, infinities and integers that JavaScript can't hold are written as strings.
//
//   json.begin_object().field("name", name).key("nodes").begin_array() ... end_array().end_object()
class JsonWriter {
 public:
  JsonWriter();
  ~JsonWriter();

  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name);

  JsonWriter& null();
  JsonWriter& value(bool flag);
  JsonWriter& value(int64_t number);
  JsonWriter& value(double number);
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const std::string& text) { return value(std::string_view(text)); }
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(const Datum& datum);
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    return value(static_cast<int64_t>(number));
  }
  template <class Item>
  JsonWriter& value(const std::vector<Item>& items) {
    begin_array();
    for (const Item& item : items) value(item);
    return end_array();
  }
  template <class Item>
  JsonWriter& value(const std::optional<Item>& item) {
    return item ? value(*item) : null();
  }
  JsonWriter& value(const Attributes& record);
  JsonWriter& value(const Dim& dim);

  template <class Content>
  JsonWriter& field(std::string_view name, const Content& content) {
    return key(name).value(content);
  }

  // Hands over what has been written since the last call.
  std::string take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace netloupe
