// The vocabulary and the chat templates that a GGUF file keeps among its metadata.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"
#include "seam/record.h"

namespace netloupe::api {

struct Token {
  uint32_t id;
  std::string text;
  NETLOUPE_RECORD(Token, id, text)
};

struct TokenPage {
  uint32_t total;  // How many match.
  std::vector<Token> tokens;
  NETLOUPE_RECORD(TokenPage, total, tokens)
};

struct ChatTemplate {
  std::string_view name, text;
  NETLOUPE_RECORD(ChatTemplate, name, text)
};

}  // namespace netloupe::api

namespace netloupe::weights {

class Tokenizer {
 public:
  explicit Tokenizer(const Model& model);

  std::vector<api::ChatTemplate> chat_templates() const;
  // The tokens that hold the query in any letter case, after the one with that number and those
  // that are the query. A space matches the signs that vocabularies write for it.
  api::TokenPage find_tokens(const std::string& query, uint32_t offset, uint32_t limit) const;

 private:
  const Model& model_;
  std::vector<std::string> tokens_;
  std::vector<std::string> folded_;  // As they are searched.
};

}  // namespace netloupe::weights
