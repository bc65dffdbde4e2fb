#include "deploy/target.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "io/error.h"
#include "io/text.h"

namespace netloupe::deploy {
namespace {

constexpr std::pair<std::string_view, ElementType> kTypeSynonyms[] = {
    {"float", ElementType::kFloat32}, {"fp32", ElementType::kFloat32},
    {"f32", ElementType::kFloat32},   {"half", ElementType::kFloat16},
    {"fp16", ElementType::kFloat16},  {"f16", ElementType::kFloat16},
    {"bf16", ElementType::kBfloat16}, {"double", ElementType::kFloat64},
    {"i8", ElementType::kInt8},       {"u8", ElementType::kUint8},
    {"i16", ElementType::kInt16},     {"i32", ElementType::kInt32}};

// Vendors spell one operator CONV_2D, Conv2D and Conv2d, and a domain's end "." or "::".
std::string operator_key(std::string_view name) {
  std::string key = lowercase(replaced(name, "::", "."));
  std::erase_if(key, [](char letter) { return letter == '_' || letter == ' '; });
  return key;
}

// Nothing if the word is an operator's name.
std::optional<ElementType> type_in(std::string_view word) {
  const std::string name = lowercase(word);
  if (const ElementType type = type_named(name); type != ElementType::kUnknown) return type;
  for (const auto& [synonym, type] : kTypeSynonyms) {
    if (name == synonym) return type;
  }
  for (const std::string_view stem : words("int uint float fp")) {
    if (name.starts_with(stem) && parse_integer(name.substr(stem.size()))) {
      fail(in_quotes(word), " is no element type");
    }
  }
  return std::nullopt;
}

// Punctuation only separates, so that a list pasted from a table or from JSON reads the same.
std::vector<std::string> words_of(std::string_view line) {
  line = line.substr(0, std::min(line.find('#'), line.find("//")));
  const std::string plain = replaced(replaced(line, "\xC2\xA0", " "), "::", ".");
  std::vector<std::string> found;
  for (const std::string_view word : split(plain, " \t,;:=/|()[]{}\"'`*")) {
    const auto is_letter = [](char letter) {
      return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
    };
    if (std::ranges::any_of(word, is_letter)) found.emplace_back(word);
  }
  return found;
}

struct Listed {
  std::string name;
  std::vector<ElementType> types;
};

// Types belong to the operators just before them. Those before any operator hold for all that
// have none of their own.
struct ListReader {
  void read_line(std::string_view line) {
    bool starts_group = true;
    for (std::string& word : words_of(line)) {
      if (const std::optional<ElementType> type = type_in(word)) {
        if (listed.empty()) default_types.push_back(*type);
        for (Listed& each : std::span(listed).subspan(group)) each.types.push_back(*type);
        starts_group = true;
        continue;
      }
      if (std::exchange(starts_group, false)) group = listed.size();
      listed.push_back({std::move(word)});
    }
  }

  std::vector<Listed> listed;
  std::vector<ElementType> default_types;
  size_t group = 0;  // The first of the operators that a type would belong to.
};

}  // namespace

Target Target::parse(std::string_view text) {
  if (text.contains('\0')) fail("it is binary, or text in UTF-16. Save the list as UTF-8");
  const std::string lines = replaced(without_byte_order_mark(text), "\r\n", "\n");
  ListReader reader;
  for (size_t number = 1; const std::string_view line : split(lines, "\n\r")) {
    within([&] { reader.read_line(line); }, "line ", number++);
  }
  if (reader.listed.empty()) fail("it lists no operator");
  Target target;
  for (const Listed& each : reader.listed) {
    target.add(each.name, each.types.empty() ? reader.default_types : each.types);
  }
  return target;
}

// An operator that is listed twice has the types of both.
void Target::add(std::string_view name, const std::vector<ElementType>& types) {
  const uint32_t index = by_name_.insert(operator_key(name), static_cast<uint32_t>(types_.size()));
  const bool is_new = index == types_.size();
  if (is_new) types_.emplace_back();
  std::vector<ElementType>& known = types_[index];
  if (types.empty() || (!is_new && known.empty())) return known.clear();
  for (const ElementType type : types) {
    if (!std::ranges::contains(known, type)) known.push_back(type);
  }
}

const std::vector<ElementType>* Target::types_for(const Node& node) const {
  for (const std::string& name : {cat(node.domain, ".", node.type), node.type, node.label}) {
    const uint32_t index = by_name_.find(operator_key(name));
    if (index != kNone) return &types_[index];
  }
  return nullptr;
}

}  // namespace netloupe::deploy
