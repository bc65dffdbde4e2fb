#include "weights/tokenizer.h"

#include <algorithm>

#include "io/limits.h"
#include "io/text.h"
#include "tensor/reader.h"

namespace netloupe::weights {
namespace {

constexpr Limit kTokens{4'000'000, "tokens in a vocabulary"};

// SentencePiece writes a space as ▁, and byte-level vocabularies as Ġ.
std::string folded(std::string_view token) {
  return lowercase(replaced(replaced(token, "▁", " "), "Ġ", " "));
}

}  // namespace

Tokenizer::Tokenizer(const Model& model) : model_(model) {
  const Datum& vocabulary = find(model.metadata, "tokenizer.ggml.tokens");
  if (const auto* tensor = vocabulary.get<TensorPtr>()) {
    const TensorReader reader(*tensor);
    kTokens.check(reader.count());
    tokens_ = reader.read_text(0, static_cast<size_t>(reader.count()), false);
  }
  for (const Datum& token : vocabulary.items()) tokens_.emplace_back(token.as_text());
  for (const std::string& token : tokens_) folded_.push_back(folded(token));
}

std::vector<api::ChatTemplate> Tokenizer::chat_templates() const {
  std::vector<api::ChatTemplate> templates;
  for (const Attribute& key : model_.metadata) {
    if (key.name.starts_with("tokenizer.chat_template") && !key.value.as_text().empty()) {
      templates.push_back({key.name, key.value.as_text()});
    }
  }
  return templates;
}

api::TokenPage Tokenizer::find_tokens(const std::string& query, uint32_t offset,
                                      uint32_t limit) const {
  const std::string wanted = folded(query);
  const std::optional<int64_t> number = parse_integer(trim(query));
  std::vector<uint32_t> found;
  std::vector<uint32_t> partly;
  for (uint32_t id = 0; id < tokens_.size(); ++id) {
    if (number == id) {
      found.insert(found.begin(), id);
    } else if (folded_[id].contains(wanted)) {
      (!wanted.empty() && trim(folded_[id]) == trim(wanted) ? found : partly).push_back(id);
    }
  }
  found.insert(found.end(), partly.begin(), partly.end());

  api::TokenPage page{static_cast<uint32_t>(found.size())};
  for (size_t index = offset; index < found.size() && page.tokens.size() < limit; ++index) {
    page.tokens.push_back({found[index], printable(tokens_[found[index]])});
  }
  return page;
}

}  // namespace netloupe::weights
