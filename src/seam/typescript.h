// The TypeScript type of each type that may cross the seam. Only the build uses this.
#pragma once

#include <map>

#include "seam/method.h"

namespace netloupe::seam {

class TypeScript {
 public:
  // How TypeScript refers to the type. Records and enums are declared on the way.
  template <class Type>
  std::string type() {
    return spell(static_cast<const Type*>(nullptr));
  }

  // "(graph: number, node: number): NodeInfo"
  template <class Method>
  std::string signature(std::string_view parameter_names) {
    const auto* arguments = static_cast<const Method::Arguments*>(nullptr);
    return cat("(", parameters(arguments, Names(parameter_names)),
               "): ", type<typename Method::Result>());
  }

  std::string declarations() const {
    std::string text;
    for (const auto& [name, declaration] : declared_) text += cat(declaration.text, "\n");
    return text;
  }

 private:
  struct Declaration {
    const void* identity;  // Tells apart two C++ types of one name.
    std::string text;
  };

  template <class Type, class Make>
  std::string named(std::string_view name, const Make& make_declaration) {
    static const char kIdentity = 0;
    const auto [entry, is_new] = declared_.try_emplace(std::string(name), &kIdentity);
    if (entry->second.identity != &kIdentity) fail("two types are called ", name);
    if (is_new) entry->second.text = make_declaration();
    return entry->first;
  }

  template <class Type>
  std::string alias(std::string_view name, std::string_view meaning) {
    return named<Type>(name, [&] { return cat("export type ", name, " = ", meaning, ";\n"); });
  }

  static std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) text += text.empty() ? part : cat(separator, part);
    return text;
  }

  template <class... Types>
  std::string parameters(const std::tuple<Types...>* /*type*/, [[maybe_unused]] Names names) {
    return join({cat(names.next(), ": ", type<Types>())...}, ", ");
  }

  template <class Type>
  std::string field(const Type& /*field*/, std::string_view name, bool optional) {
    return cat("  ", name, optional ? "?: " : ": ", type<Type>(), ";\n");
  }

  template <class Content>
  std::string field(const Omittable<Content>& /*field*/, std::string_view name, bool /*optional*/) {
    return field(Content{}, name, true);
  }

  static std::string spell(const void* /*type*/) { return "void"; }
  static std::string spell(const bool* /*type*/) { return "boolean"; }
  static std::string spell(const std::string* /*type*/) { return "string"; }
  static std::string spell(const std::string_view* /*type*/) { return "string"; }
  std::string spell(const Scalar* /*type*/) { return alias<Scalar>("Scalar", "number | string"); }
  std::string spell(const Dim* /*type*/) { return alias<Dim>("Dim", "number | string | null"); }

  static std::string spell(const Range* /*type*/) {
    return "{ readonly size: number; read(offset: number, into: Uint8Array): void }";
  }

  // A type that has no other spelling is a mistake, unless it is a number.
  template <class Number>
    requires(!Record<Number> && !Enum<Number> && !std::is_void_v<Number>)
  static std::string spell(const Number* /*type*/) {
    static_assert(std::is_arithmetic_v<Number>, "this type can't cross the seam");
    return "number";
  }

  template <Literal Text>
  static std::string spell(const Tag<Text>* /*type*/) {
    return cat("\"", Tag<Text>::kText, "\"");
  }

  template <class Content>
  std::string spell(const std::optional<Content>* /*type*/) {
    return cat(type<Content>(), " | null");
  }

  template <class Content>
  std::string spell(const Omittable<Content>* /*type*/) {
    return cat(type<Content>(), " | undefined");
  }

  template <class Item>
  std::string spell(const std::vector<Item>* /*type*/) {
    return cat("Array<", type<Item>(), ">");
  }

  template <class Content>
  std::string spell(const Dictionary<Content>* /*type*/) {
    return cat("Record<string, ", type<Content>(), ">");
  }

  template <class Number>
  static std::string spell(const TypedArray<Number>* /*type*/) {
    return cat(kArrayType<Number>, "<ArrayBuffer>");
  }

  template <class... Kinds>
  std::string spell(const std::variant<Kinds...>* /*type*/) {
    return join({type<Kinds>()...}, " | ");
  }

  template <Enum Type>
  std::string spell(const Type* /*type*/) {
    std::vector<std::string> choices;
    for (const std::string_view name : enum_names(Type{})) choices.push_back(cat("\"", name, "\""));
    return alias<Type>(enum_title(Type{}), join(choices, " | "));
  }

  template <Record Type>
  std::string spell(const Type* /*type*/) {
    return named<Type>(Type::kRecord.name, [&] {
      std::string text = cat("export interface ", Type::kRecord.name, " {\n");
      Names names(Type::kRecord.fields);
      const Type blank{};
      blank.visit_fields([&](const auto&... fields) {
        ((text += field(fields, names.next(), Type::kRecord.all_optional)), ...);
      });
      return text + "}\n";
    });
  }

  std::map<std::string, Declaration> declared_;
};

}  // namespace netloupe::seam
