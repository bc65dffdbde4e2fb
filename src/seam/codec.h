// How each type that may cross the seam is written as JSON and read from it.
#pragma once

#include <limits>

#include "io/error.h"
#include "seam/message.h"
#include "seam/record.h"

namespace netloupe::seam {

template <class Type>
concept Record = requires { Type::kRecord; };

template <class Type>
concept Enum = requires(Type value) { enum_names(value); };

template <class Type>
struct Codec;

template <class Type>
void write(ReplyWriter& out, const Type& value) {
  Codec<Type>::write(out, value);
}

// Null leaves the value as it is.
template <class Type>
void read(const Datum& json, Files files, Type& value) {
  if (!json.is_null()) Codec<Type>::read(json, files, value);
}

template <class Type>
std::string to_json(const Type& value) {
  ReplyWriter out;
  write(out, value);
  return out.json.take();
}

// Flags, numbers, text and Dim, which JsonWriter knows. A string_view lasts as long as the call.
template <class Type>
struct Codec {
  static void write(ReplyWriter& out, const Type& value) { out.json.value(value); }

  static void read(const Datum& json, Files /*files*/, Type& value) {
    if constexpr (std::same_as<Type, bool>) {
      value = read_flag(json);
    } else if constexpr (std::integral<Type>) {
      using Limits = std::numeric_limits<Type>;
      constexpr auto kHighest = static_cast<int64_t>(std::min<uint64_t>(Limits::max(), INT64_MAX));
      value = static_cast<Type>(read_integer(json, Limits::min(), kHighest));
    } else if constexpr (std::floating_point<Type>) {
      value = static_cast<Type>(read_real(json));
    } else {
      value = read_text(json);
    }
  }
};

template <>
struct Codec<Scalar> {
  static void write(ReplyWriter& out, const Scalar& scalar) {
    std::visit([&](auto number) { out.json.value(number); }, scalar.number);
  }
};

template <>
struct Codec<Range> {
  static void read(const Datum& json, Files files, Range& file) {
    file = files[static_cast<size_t>(read_integer(json, 0, std::ssize(files) - 1))];
  }
};

template <Enum Type>
struct Codec<Type> {
  static void write(ReplyWriter& out, Type value) { out.json.value(name_of(value)); }

  static void read(const Datum& json, Files /*files*/, Type& value) {
    value = static_cast<Type>(read_choice(json, enum_names(value)));
  }
};

template <Literal Text>
struct Codec<Tag<Text>> {
  static void write(ReplyWriter& out, Tag<Text> /*tag*/) { out.json.value(Tag<Text>::kText); }
  static void read(const Datum& /*json*/, Files /*files*/, Tag<Text>& /*tag*/) {}
};

template <class Content>
struct Codec<std::optional<Content>> {
  static void write(ReplyWriter& out, const std::optional<Content>& value) {
    if (value) return seam::write(out, *value);
    out.json.null();
  }

  static void read(const Datum& json, Files files, std::optional<Content>& value) {
    value = Content{};
    seam::read(json, files, *value);
  }
};

template <class Content>
struct Codec<Omittable<Content>> : Codec<std::optional<Content>> {};

template <class Item>
struct Codec<std::vector<Item>> {
  static void write(ReplyWriter& out, const std::vector<Item>& items) {
    out.json.begin_array();
    for (const Item& item : items) seam::write(out, item);
    out.json.end_array();
  }

  static void read(const Datum& json, Files files, std::vector<Item>& items) {
    items.clear();
    for (const Datum& item : read_list(json)) seam::read(item, files, items.emplace_back());
  }
};

template <class Content>
struct Codec<Dictionary<Content>> {
  static void write(ReplyWriter& out, const Dictionary<Content>& entries) {
    out.json.begin_object();
    for (const auto& [key, content] : entries) {
      out.json.key(key);
      seam::write(out, content);
    }
    out.json.end_object();
  }

  static void read(const Datum& json, Files files, Dictionary<Content>& entries) {
    for (const Attribute& field : read_fields(json)) {
      seam::read(field.value, files, entries.emplace_back(field.name, Content{}).second);
    }
  }
};

template <class Number>
inline constexpr std::string_view kArrayType;
template <>
inline constexpr std::string_view kArrayType<uint8_t> = "Uint8Array";
template <>
inline constexpr std::string_view kArrayType<int32_t> = "Int32Array";
template <>
inline constexpr std::string_view kArrayType<uint32_t> = "Uint32Array";
template <>
inline constexpr std::string_view kArrayType<float> = "Float32Array";
template <>
inline constexpr std::string_view kArrayType<double> = "Float64Array";

template <class Number>
struct Codec<TypedArray<Number>> {
  static_assert(!kArrayType<Number>.empty());

  static void write(ReplyWriter& out, const TypedArray<Number>& numbers) {
    out.buffer(kArrayType<Number>, std::as_bytes(std::span(numbers)));
  }
};

template <Record Type>
struct Codec<Type> {
  static void write(ReplyWriter& out, const Type& record) {
    Names names(Type::kRecord.fields);
    out.json.begin_object();
    record.visit_fields([&](const auto&... fields) { (write_field(out, names, fields), ...); });
    out.json.end_object();
  }

  static void read(const Datum& json, Files files, Type& record) {
    const std::span<const Attribute> given = read_fields(json);
    Names names(Type::kRecord.fields);
    record.visit_fields(
        [&](auto&... fields) { (seam::read(names.find_next(given), files, fields), ...); });
  }

 private:
  template <class Field>
  static void write_field(ReplyWriter& out, Names& names, const Field& field) {
    names.write_next(out);
    seam::write(out, field);
  }

  template <class Content>
  static void write_field(ReplyWriter& out, Names& names, const Omittable<Content>& field) {
    if (!field) {
      names.next();
      return;
    }
    names.write_next(out);
    seam::write(out, *field);
  }
};

template <Record... Kinds>
struct Codec<std::variant<Kinds...>> {
  static void write(ReplyWriter& out, const std::variant<Kinds...>& value) {
    std::visit([&](const auto& record) { seam::write(out, record); }, value);
  }

  static void read(const Datum& json, Files files, std::variant<Kinds...>& value) {
    constexpr std::array kTags{decltype(Kinds::kind)::kText...};
    const std::array<std::variant<Kinds...>, kTags.size()> blanks{Kinds{}...};
    value = blanks[read_choice(json["kind"], kTags)];
    std::visit([&](auto& record) { seam::read(json, files, record); }, value);
  }
};

}  // namespace netloupe::seam
