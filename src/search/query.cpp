#include "search/query.h"

#include <algorithm>
#include <utility>

#include "io/error.h"

namespace netloupe::search {
namespace {

// Enough for any real name or attribute, and it bounds the index where a file shares long ones.
constexpr size_t kLongestField = 8192;

constexpr std::array<std::pair<std::string_view, Field>, 6> kPrefixes{{{"name:", kName},
                                                                       {"op:", kOperator},
                                                                       {"attr:", kAttributes},
                                                                       {"shape:", kShape},
                                                                       {"dtype:", kType},
                                                                       {"device:", kDevice}}};

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

// Names have dots and slashes, and shapes have brackets and question marks, so those alone don't
// make a word a regular expression.
Pattern pattern_of(std::string_view word) {
  const bool is_between_slashes = word.size() > 2 && word.starts_with('/') && word.ends_with('/');
  if (!is_between_slashes) return has_any_of(word, R"(^$*+|\)") ? compile_pattern(word) : nullptr;
  if (!has_any_of(word, R"(^$*+|\?([{)")) return nullptr;
  Pattern pattern = compile_pattern(word.substr(1, word.size() - 2));
  if (!pattern) fail(in_quotes(word), " is not a valid regular expression");
  return pattern;
}

}  // namespace

void Entry::add(Field field, std::string_view term) {
  if (term.empty() || terms(field).size() >= kLongestField) return;
  text_.append("\n").append(lowercase(term.substr(0, kLongestField)));
  std::fill(ends_.begin() + field, ends_.end(), static_cast<uint32_t>(text_.size()));
}

std::string_view Entry::terms(Field first, Field last) const {
  const uint32_t start = first == 0 ? 0 : ends_[first - 1];
  return std::string_view(text_).substr(start, ends_[last] - start);
}

bool Word::is_in(std::string_view terms) const {
  if (must_start_term) return terms.contains(term);
  return terms.contains(text) || (pattern && !terms.empty() && pattern(terms.substr(1)));
}

bool Word::matches(const Entry& entry) const {
  // Types and devices match from their start, so that "int8" doesn't find "uint8".
  if (!field) {
    return is_in(entry.terms(kName, kFused)) || entry.terms(kAttributes, kShape).contains(text) ||
           entry.terms(kType, kDevice).contains(term);
  }
  const std::string_view terms = entry.terms(*field, *field == kOperator ? kFused : *field);
  return *field >= kType && !pattern ? terms.contains(term) : is_in(terms);
}

bool has_all(const Entry& entry, const std::vector<Word>& words) {
  return !words.empty() &&
         std::ranges::all_of(words, [&](const Word& word) { return word.matches(entry); });
}

std::vector<Word> parse_words(std::string_view query) {
  const std::string plain = replaced(replaced(query, "×", "x"), ", ", ",");
  std::vector<Word> parsed;
  std::optional<Field> field;
  for (std::string_view typed : words(plain)) {
    for (const auto& [prefix, named] : kPrefixes) {
      if (!lowercase(typed).starts_with(prefix)) continue;
      field = named;
      typed.remove_prefix(prefix.size());
      break;
    }
    // In "op: conv" the prefix belongs to the next word.
    if (typed.empty()) continue;
    const std::string text = lowercase(typed);
    parsed.push_back({text, cat("\n", text), std::exchange(field, {}), pattern_of(typed)});
  }
  return parsed;
}

std::vector<std::string> chain_steps(std::string_view query) {
  const std::string plain = replaced(replaced(query, "→", ">"), "->", ">");
  if (!plain.contains('>')) return {};
  std::vector<std::string> steps;
  for (const std::string_view step : split(plain, ">")) {
    // While "Conv >" is being typed, it goes on finding what "Conv" does.
    if (!trim(step).empty()) steps.emplace_back(trim(step));
  }
  return steps;
}

}  // namespace netloupe::search
